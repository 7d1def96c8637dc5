# What `cpack` makes: a .deb on Linux, and elsewhere a .zip.
set(CPACK_GENERATOR ZIP)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(CPACK_GENERATOR DEB)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Drumlin project")
set(CPACK_PACKAGE_DESCRIPTION "One short recipe and a seed define an endless world. Holds the program, the viewer,
and the libraries for C++ and C.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # Which also runs ldconfig.

# scripts/packages.txt names what no linker records.
foreach(use IN ITEMS viewer library)
  file(STRINGS scripts/packages.txt ${use}_packages REGEX "^build .* ${use}$")
  list(TRANSFORM ${use}_packages REPLACE "^build (.*) ${use}$" "\\1")
endforeach()
if(DRUMLIN_VIEWER)
  list(JOIN viewer_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
endif()
list(JOIN library_packages ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)

include(CPack)
