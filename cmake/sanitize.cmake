# DRUMLIN_SANITIZE builds everything under Clang's sanitizers, for scripts/sanitize and scripts/fuzz.
if(NOT DRUMLIN_SANITIZE MATCHES "^(address|thread)$" OR NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "DRUMLIN_SANITIZE is address or thread, and needs Clang")
endif()

set(sanitize_dir ${PROJECT_SOURCE_DIR}/tests/sanitize)
# By this spelling of -fsanitize-ignorelist, ccache 4.7 knows to read the file.
add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize-blacklist=${sanitize_dir}/unchecked.txt)

if(DRUMLIN_SANITIZE STREQUAL thread)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
  include_directories(BEFORE ${sanitize_dir}/annotated)
  return()
endif()

# AddressSanitizer finds all that object-size would.
set(checks -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=object-size -fno-sanitize-recover=all)
add_compile_options(${checks})
# A program in C may link the C library, which is C++ inside.
add_link_options(${checks} -fsanitize-link-c++-runtime)
link_libraries(stdc++)
# Given to the linker's driver, it reaches every program without becoming a target that would have to be installed.
add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${sanitize_dir}/keep_loaded.cpp>)
# An index past the end of a span or a vector may still be inside its allocation.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# Lets libFuzzer see which way the parsers go, and what they compare. It slows them, so other code is left alone.
function(drumlin_guide_fuzzer)
  set(options -fsanitize=fuzzer-no-link -fsanitize-coverage-ignorelist=${sanitize_dir}/unguided.txt)
  foreach(layer base field structure recipe world assets save)
    target_compile_options(drumlin_${layer} PRIVATE ${options})
  endforeach()
  file(GLOB tables ${PROJECT_SOURCE_DIR}/src/export/table/*.cpp)
  set_property(SOURCE ${tables} TARGET_DIRECTORY drumlin_export APPEND PROPERTY COMPILE_OPTIONS ${options})
endfunction()
cmake_language(DEFER CALL drumlin_guide_fuzzer)
