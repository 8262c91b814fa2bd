# Installs what find_package(hitchless) needs.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hitchless)
configure_package_config_file(cmake/hitchless-config.cmake.in hitchless-config.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(hitchless-config-version.cmake COMPATIBILITY SameMinorVersion)

install(EXPORT hitchless-targets NAMESPACE hitchless:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/hitchless-config.cmake
              ${PROJECT_BINARY_DIR}/hitchless-config-version.cmake
              cmake/FindLibDeflate.cmake
              cmake/FindLibLz4.cmake
              cmake/FindLibOgg.cmake
              cmake/FindLibVorbis.cmake
              cmake/FindLibZip.cmake
              cmake/FindLibZstd.cmake
              cmake/HitchlessFindLibrary.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)
