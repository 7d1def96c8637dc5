# What drumlin::drumlin links besides. The installed package reads this too.
find_package(meshoptimizer REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(ZLIB REQUIRED)

# Makes the target drumlin::NAME for a library that not every packaging gives a CMake file.
function(drumlin_find_library name header)
  if(TARGET drumlin::${name})
    return()
  endif()
  find_path(DRUMLIN_${name}_HEADERS ${header} PATH_SUFFIXES ${name} REQUIRED)
  find_library(DRUMLIN_${name}_LIBRARY ${name} REQUIRED)
  add_library(drumlin::${name} UNKNOWN IMPORTED)
  set_target_properties(drumlin::${name} PROPERTIES
    IMPORTED_LOCATION ${DRUMLIN_${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${DRUMLIN_${name}_HEADERS})
endfunction()

drumlin_find_library(isal isa-l/igzip_lib.h)
drumlin_find_library(stb stb_image.h)
drumlin_find_library(xxhash xxhash.h)
drumlin_find_library(zstd zstd.h)
