# What `cmake --install` writes. Each file finds the others by relative paths, so the prefix may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS shoal EXPORT shoal INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE FILES_MATCHING PATTERN *.h)
if(TARGET shoal-vkfft)
  install(TARGETS shoal-vkfft DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
if(TARGET shoal_command)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET shoal_command APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
  install(TARGETS shoal_command)
endif()

# The library's users need no other package, so the exported target is the whole of find_package's file.
install(EXPORT shoal NAMESPACE shoal:: FILE shoalConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/shoal)
write_basic_package_version_file(shoalConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/shoalConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/shoal)
