# `cmake --install` and `cpack`. The programs add their own rules.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/drumlin)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
# So that the installed tree can be moved.
file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})

# Installs TARGET as drumlin::COMPONENT, with the static libraries of its LAYERS, and pkg-config's file MODULE.
function(drumlin_install target component module)
  cmake_parse_arguments(PARSE_ARGV 3 "" "" SUMMARY "LAYERS;REQUIRES;LIBS")
  list(TRANSFORM _LAYERS PREPEND drumlin_)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${component})
  install(TARGETS ${target} EXPORT ${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  if(_LAYERS)
    install(TARGETS ${_LAYERS} EXPORT ${component})
  endif()
  install(EXPORT ${component} NAMESPACE drumlin:: FILE ${component}_targets.cmake DESTINATION ${package_dir})

  # A linker needs each layer before those that it uses.
  list(REVERSE _LAYERS)
  list(TRANSFORM _LAYERS PREPEND -l)
  string(JOIN " " libs ${_LAYERS} ${_LIBS})
  list(JOIN _REQUIRES " " requires)
  configure_file(cmake/module.pc.in ${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${pkgconfig_dir})
endfunction()

drumlin_install(drumlin_core core drumlin-core
  SUMMARY "recipes, worlds, meshes and streaming, for C++20"
  LAYERS ${core_layers} REQUIRES fmt libhwy tbb tomlplusplus LIBS -pthread)
install(FILES cmake/core_libraries.cmake DESTINATION ${package_dir})
if(DRUMLIN_FILES)
  drumlin_install(drumlin_all drumlin drumlin
    SUMMARY "the core with imports, saves and exports, for C++20"
    LAYERS ${file_layers} LIBS -lmeshoptimizer
    REQUIRES drumlin-core libisal libpng libtiff-4 libxxhash libzstd pugixml sqlite3 stb tinygltf tinyobjloader zlib)
  install(FILES cmake/file_libraries.cmake DESTINATION ${package_dir})
endif()
if(DRUMLIN_C)
  drumlin_install(drumlin_c c drumlin-c SUMMARY "the shared library, for C" LIBS -ldrumlin)
  install(FILES bindings/csharp/Drumlin.cs DESTINATION ${CMAKE_INSTALL_DATADIR}/drumlin)
endif()

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

configure_package_config_file(cmake/drumlin-config.cmake.in drumlin-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(drumlin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/drumlin-config.cmake ${PROJECT_BINARY_DIR}/drumlin-config-version.cmake
  DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
