# For MSVC and clang-cl. Under /fp:precise, MSVC fuses nothing from Visual Studio 2022 on, but clang-cl must be told.
function(drumlin_configure_msvc target)
  if(MSVC_VERSION LESS 1930)
    message(FATAL_ERROR "Drumlin needs Visual Studio 2022 or later")
  endif()
  target_compile_options(${target} PRIVATE /fp:precise $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>
    $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor> /utf-8 /bigobj /W3 $<$<BOOL:${DRUMLIN_WERROR}>:/WX>)
  target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  # Threads get 1 MB of stack by default, against Linux's 8.
  target_link_options(${target} PRIVATE /STACK:8388608)
endfunction()

# The settings that every Drumlin target is compiled with.
function(drumlin_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(DRUMLIN_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
    # GCC takes each file of a batch for a header.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()
  if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    # Otherwise <fmt/core.h> lacks fmt::format.
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  if(WIN32)
    # oneTBB includes <windows.h>.
    target_compile_definitions(${target} PRIVATE NOMINMAX= WIN32_LEAN_AND_MEAN)
  endif()
  if(MSVC)
    drumlin_configure_msvc(${target})
    return()
  endif()
  # A compiler fuses multiplies with adds only where the processor can, so results would differ between them.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno
    $<$<NOT:$<PLATFORM_ID:Darwin,Windows>>:-fno-semantic-interposition>
    -Wall -Wextra -Wshadow $<$<BOOL:${DRUMLIN_WERROR}>:-Werror>)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    # `char` is then as on every other platform. GCC's notes are of how its version 9 passed pairs.
    target_compile_options(${target} PRIVATE -fsigned-char -Wno-psabi)
  endif()
  # A project that names no build type would get terrain at a small fraction of its speed.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3 -DNDEBUG>)
  # When GCC 12 pairs up two roundings from double to float and back, it drops them both.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endfunction()

# drumlin_layer(NAME SOURCES...) makes the library drumlin_NAME from the folder src/NAME.
function(drumlin_layer name)
  add_library(drumlin_${name} STATIC ${ARGN})
  drumlin_configure(drumlin_${name})
  set_target_properties(drumlin_${name} PROPERTIES EXPORT_NAME ${name}_layer)
  target_include_directories(drumlin_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(drumlin_${name} PUBLIC tl::expected PRIVATE fmt::fmt)
endfunction()

# For a layer with Highway kernels. The fallback is the one-lane target with every compiler.
function(drumlin_use_simd target)
  target_link_libraries(${target} PRIVATE hwy::hwy)
  target_compile_definitions(${target} PRIVATE HWY_BROKEN_EMU128=1
    "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_NEON|HWY_SSE4|HWY_AVX2|HWY_AVX3))")
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" OR APPLE)
    # Where every processor has vectors, Highway would leave out the scalar target, which tests compare with.
    target_compile_definitions(${target} PRIVATE HWY_COMPILE_ALL_ATTAINABLE)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    # Highway's NEON code allows AES, and GCC cannot inline it into implicit constructors that do not. None is emitted.
    target_compile_options(${target} PRIVATE -march=armv8-a+crypto)
    # `{}` does not zero a NEON vector, and GCC then warns of parts of a formula's state that it carries unused.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  endif()
  if(NOT DRUMLIN_UNITY)
    return()
  endif()
  # Such a file includes itself once for each instruction set, so it must stand alone.
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} has_kernels REGEX "hwy/foreach_target.h")
    if(has_kernels)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()
