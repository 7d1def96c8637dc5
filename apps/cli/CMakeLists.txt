find_package(CLI11 REQUIRED)

add_library(drumlin_commands OBJECT
  arguments.cpp
  check.cpp
  check_cover.cpp
  draw_instead.cpp
  export.cpp
  list.cpp
  main.cpp
  new.cpp
  open.cpp
  sample.cpp
  seeds.cpp
  terminal.cpp
  view_command.cpp)
drumlin_configure(drumlin_commands)
target_include_directories(drumlin_commands PUBLIC ${PROJECT_SOURCE_DIR}/apps/viewer)
target_compile_definitions(drumlin_commands PRIVATE DRUMLIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(drumlin_commands PUBLIC drumlin::drumlin drumlin_platform fmt::fmt PRIVATE CLI11::CLI11)
# It runs once, and optimising CLI11's templates would only slow the build.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)

function(drumlin_program name source)
  add_executable(${name} ${source})
  drumlin_configure(${name})
  drumlin_use_utf8(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE drumlin_commands ${ARGN})
  if(DRUMLIN_INSTALL)
    install(TARGETS ${name})
  endif()
endfunction()

# `drumlin` hands `view` and `render` over to its twin, so that its other commands load no graphics library.
drumlin_program(drumlin view_elsewhere.cpp)
target_compile_definitions(drumlin PRIVATE DRUMLIN_VIEWER=$<BOOL:${DRUMLIN_VIEWER}>)
if(DRUMLIN_VIEWER)
  drumlin_program(drumlin-viewer view_here.cpp viewer_ui viewer_render)
  add_dependencies(drumlin drumlin-viewer)
endif()
