# Each *_suite.c and *_suite.cpp is a cmocka program, which test_suites.py runs.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_compile_options(-Wshadow)

find_path(CMOCKA_INCLUDE cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "The tests need cmocka: install libcmocka-dev")
endif()

# The build may be carried to a machine that has a GPU but no cmocka.
get_filename_component(cmocka_file ${CMOCKA_LIBRARY} REALPATH)
configure_file(${cmocka_file} libcmocka.so.0 COPYONLY)
configure_file(${CMOCKA_INCLUDE}/cmocka.h cmocka.h COPYONLY)
set(CMAKE_BUILD_RPATH $ORIGIN)

file(GLOB suites CONFIGURE_DEPENDS *_suite.c *_suite.cpp)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  add_executable(${name} ${suite})
  target_include_directories(${name} PRIVATE ${CMOCKA_INCLUDE})
  target_link_libraries(${name} PRIVATE shoal ${CMOCKA_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)
endforeach()

add_library(mock_cuda MODULE mock_cuda.c)
target_include_directories(mock_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                                           LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)

# The programs that need a launcher or a sanitizer of their own are left out of the sanitized build.
if(NOT SHOAL_SANITIZE)
  find_package(MPI COMPONENTS C QUIET)
  if(MPI_C_FOUND)
    add_executable(across programs/across.c)
    target_link_libraries(across PRIVATE shoal MPI::MPI_C)
  endif()

  add_executable(threads programs/threads.c ${sources} ${CMAKE_CURRENT_BINARY_DIR}/../embedded.c)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/../embedded.c PROPERTIES GENERATED ON)
  add_dependencies(threads shoal)
  target_include_directories(threads PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(threads PRIVATE -O1 -g1 -fsanitize=thread -Wno-shadow)
  target_link_options(threads PRIVATE -fsanitize=thread)
  target_link_libraries(threads PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
  set_target_properties(threads PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

if(TARGET shoal-primes)
  add_executable(tf_parts programs/tf_parts.c
                 "$<FILTER:$<TARGET_OBJECTS:shoal-primes>,INCLUDE,/(tf/arithmetic|tf/searcher|report|progress|embedded)[.]c[.]o>")
  target_compile_options(tf_parts PRIVATE -Wno-shadow)
  target_include_directories(tf_parts PRIVATE $<TARGET_PROPERTY:shoal-primes,INCLUDE_DIRECTORIES>)
  target_link_libraries(tf_parts PRIVATE $<TARGET_PROPERTY:shoal-primes,LINK_LIBRARIES>)
endif()
