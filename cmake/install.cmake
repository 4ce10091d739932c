# What `cmake --install` and CPack take besides the programs, which their own folders install.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/carom)
install(TARGETS carom_library EXPORT carom INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT carom NAMESPACE carom:: FILE carom-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(carom-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/carom-config-version.cmake DESTINATION ${package_folder})
install(DIRECTORY library/include/ TYPE INCLUDE)
install(FILES format/trace/trace.capnp DESTINATION ${CMAKE_INSTALL_DATADIR}/carom)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/carom)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The carom developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Simulates discs, boxes and gravity with exact events, and answers from a recorded trace.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TARGET carom-view)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, libgl1-mesa-dri")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
endif()
include(CPack)
