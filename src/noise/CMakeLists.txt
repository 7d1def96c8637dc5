drumlin_layer(noise classic.cpp grids.cpp noise.cpp pipeline.cpp points.cpp random.cpp)
drumlin_use_simd(drumlin_noise)
target_link_libraries(drumlin_noise PUBLIC drumlin_base)
# Ordering instructions before registers are given out lets the 3D pipelines spill less.
set_source_files_properties(pipeline.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure;--param=sched-pressure-algorithm=2>")
