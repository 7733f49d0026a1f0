# The installed package. Modules install their own headers, and an in-tree Kokkos installs itself.

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/pairfold")

install(TARGETS pairfold EXPORT pairfold-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT pairfold-targets NAMESPACE pairfold:: DESTINATION "${package_dir}")
if(TARGET pairfold_cli)
  install(TARGETS pairfold_cli)
endif()

configure_package_config_file(cmake/pairfold-config.cmake.in package/pairfold-config.cmake
                              INSTALL_DESTINATION "${package_dir}")
# Every release keeps the API of those before it.
write_basic_package_version_file(package/pairfold-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/pairfold-config.cmake"
              "${PROJECT_BINARY_DIR}/package/pairfold-config-version.cmake"
              cmake/pairfold-fftw.cmake
        DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/pairfold")
