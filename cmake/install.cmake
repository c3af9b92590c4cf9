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

file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" to_prefix ${to_prefix})
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/shoal.pc.in shoal.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/shoal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET shoal_command)
  install(FILES man/shoal.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
# Every other name under a page's NAME gets a page that points to it, so `man shoal_read` works without an index.
file(GLOB pages CONFIGURE_DEPENDS man/*.3)
foreach(page IN LISTS pages)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  get_filename_component(title ${page} NAME_WE)
  file(READ ${page} text)
  string(REGEX MATCH "NAME\r?\n[^\\]+" names "${text}")
  string(REGEX MATCHALL "shoal_[a-z0-9_]+" names "${names}")
  list(REMOVE_ITEM names ${title})
  list(TRANSFORM names REPLACE ".+" "${PROJECT_BINARY_DIR}/man/\\0.3" OUTPUT_VARIABLE pointers)
  foreach(pointer IN LISTS pointers)
    file(WRITE ${pointer} ".so man3/${title}.3\n")
  endforeach()
  install(FILES ${page} ${pointers} DESTINATION ${CMAKE_INSTALL_MANDIR}/man3)
endforeach()

# The pages link to each other and to the licence, so they keep the checkout's layout.
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
