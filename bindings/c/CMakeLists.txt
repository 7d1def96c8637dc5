add_library(drumlin_c SHARED blocks.cpp boundary.cpp collision.cpp fields.cpp meshes.cpp pieces.cpp recipes.cpp
  saves.cpp streaming.cpp voxels.cpp)
add_library(drumlin::c ALIAS drumlin_c)
drumlin_configure(drumlin_c)
# Its users need no C++ compiler. On Windows the program's symbols are drumlin.pdb.
set_target_properties(drumlin_c PROPERTIES INTERFACE_COMPILE_FEATURES c_std_99
  OUTPUT_NAME drumlin PDB_NAME drumlin_c DEFINE_SYMBOL DRUMLIN_BUILDING_C
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(drumlin_c PRIVATE DRUMLIN_VERSION="${PROJECT_VERSION}")
target_include_directories(drumlin_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(drumlin_c PRIVATE drumlin::drumlin fmt::fmt)

# Hidden visibility alone would leave the standard library's templates exported.
if(APPLE)
  target_link_options(drumlin_c PRIVATE "LINKER:-exported_symbol,_drumlin_*")
elseif(NOT WIN32)
  target_link_options(drumlin_c PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_property(TARGET drumlin_c APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
