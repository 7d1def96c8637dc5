# The settings that every Drumlin target is compiled with.
function(drumlin_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # Fusing a multiply with an add would make results differ between processors.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno
    -fno-semantic-interposition
    -Wall -Wextra -Wshadow $<$<BOOL:${DRUMLIN_WERROR}>:-Werror>)
  # When GCC 12 pairs up two roundings from double to float and back, it drops them both.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endfunction()

# drumlin_layer(NAME SOURCES...) makes the library drumlin_NAME from the folder src/NAME.
function(drumlin_layer name)
  add_library(drumlin_${name} STATIC ${ARGN})
  drumlin_configure(drumlin_${name})
  target_include_directories(drumlin_${name}
    PUBLIC ${PROJECT_SOURCE_DIR}/include
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(drumlin_${name} PUBLIC tl::expected PRIVATE fmt::fmt)
endfunction()

# For a layer with Highway kernels. The fallback is the one-lane target with every compiler.
# AVX-512 stays off until its bits have been checked on a processor that has it.
function(drumlin_use_simd target)
  target_link_libraries(${target} PRIVATE hwy::hwy)
  target_compile_definitions(${target} PRIVATE HWY_BROKEN_EMU128=1
    "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_NEON|HWY_SSE4|HWY_AVX2))")
endfunction()
