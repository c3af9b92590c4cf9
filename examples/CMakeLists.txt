set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_executable(tour tour.c)
target_compile_options(tour PRIVATE -Wshadow)
target_link_libraries(tour PRIVATE shoal)
