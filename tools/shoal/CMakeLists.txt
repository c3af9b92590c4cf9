file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(shoal_command ${sources})
set_target_properties(shoal_command PROPERTIES OUTPUT_NAME shoal)
target_link_libraries(shoal_command PRIVATE shoal)
