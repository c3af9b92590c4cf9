# shoal-primes sees the public headers alone, as any user's program does.
set(missing "")
set(libraries "")
foreach(need gmp:gmp.h:libgmp-dev primesieve:primesieve.h:libprimesieve-dev cjson:cjson/cJSON.h:libcjson-dev
             z:zlib.h:zlib1g-dev)
  string(REPLACE ":" ";" need ${need})
  list(POP_FRONT need name header package)
  find_path(PRIMES_${name}_INCLUDE_DIR ${header})
  find_library(PRIMES_${name}_LIBRARY ${name})
  if(PRIMES_${name}_INCLUDE_DIR AND PRIMES_${name}_LIBRARY)
    include_directories(SYSTEM ${PRIMES_${name}_INCLUDE_DIR})
    list(APPEND libraries ${PRIMES_${name}_LIBRARY})
  else()
    string(APPEND missing " ${package}")
  endif()
endforeach()
if(missing)
  message(STATUS "shoal-primes is left out: to have it, install${missing}")
  return()
elseif(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(STATUS "shoal-primes is left out: it needs a 64-bit system")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
list(FILTER sources EXCLUDE REGEX "/module/[^/]*$")
file(GLOB device_code CONFIGURE_DEPENDS */*.cl */*_plan.h)
if(device_code)
  add_custom_command(
    OUTPUT embedded.c
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${device_code}" -DOUTPUT=embedded.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${device_code} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
endif()

add_executable(shoal-primes ${sources})
target_include_directories(shoal-primes PRIVATE .)
target_link_libraries(shoal-primes PRIVATE shoal ${libraries} Threads::Threads ${CMAKE_DL_LIBS} m)

# The same with short segments of ECM's multiplier, so that a small B1 takes several.
if(SHOAL_TESTS)
  add_executable(short-segments ecm/multiplier.c $<FILTER:$<TARGET_OBJECTS:shoal-primes>,EXCLUDE,/multiplier[.]c[.]o>)
  target_compile_definitions(short-segments PRIVATE FIRST_SEGMENT=211 LATER_SEGMENT=11)
  target_include_directories(short-segments PRIVATE .)
  target_link_libraries(short-segments PRIVATE $<TARGET_PROPERTY:shoal-primes,LINK_LIBRARIES>)
  set_target_properties(short-segments PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

# The same with a device that errs on demand, to show the primality tests' checks at work.
if(SHOAL_TESTS)
  add_executable(faulty-primes ../../tests/programs/faults.c $<TARGET_OBJECTS:shoal-primes>)
  target_include_directories(faulty-primes PRIVATE .)
  target_link_libraries(faulty-primes PRIVATE $<TARGET_PROPERTY:shoal-primes,LINK_LIBRARIES>)
  target_link_options(faulty-primes PRIVATE
                      LINKER:--wrap=ring_square,--wrap=ring_set,--wrap=ring_get,--wrap=ring_round_off)
  set_target_properties(faulty-primes PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

# MPI is in a module, which lies beside the library and is loaded only under mpirun. Nothing else links MPI.
if(NOT SHOAL_SANITIZE)
  find_package(MPI COMPONENTS C QUIET)
endif()
if(MPI_C_FOUND)
  add_library(shoal-primes-mpi MODULE module/mpi_transport.c)
  target_link_libraries(shoal-primes-mpi PRIVATE MPI::MPI_C)
  set_target_properties(shoal-primes-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(shoal-primes shoal-primes-mpi)
endif()

# For the tests of what the jobs share: the program with a job that only counts, and a library that kills it.
if(SHOAL_TESTS)
  add_executable(counting_job ../../tests/programs/counting_job.c
                              $<FILTER:$<TARGET_OBJECTS:shoal-primes>,EXCLUDE,/kinds[.]c[.]o>)
  target_include_directories(counting_job PRIVATE .)
  target_link_libraries(counting_job PRIVATE $<TARGET_PROPERTY:shoal-primes,LINK_LIBRARIES>)
  add_library(kill_at MODULE ../../tests/programs/kill_at.c)
  set_target_properties(counting_job kill_at PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                                                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

# The ring of the primality tests beside GMP.
if(SHOAL_TESTS)
  add_executable(ring_check ../../tests/programs/ring_check.c
                            $<FILTER:$<TARGET_OBJECTS:shoal-primes>,EXCLUDE,/main[.]c[.]o>)
  target_include_directories(ring_check PRIVATE .)
  target_link_libraries(ring_check PRIVATE $<TARGET_PROPERTY:shoal-primes,LINK_LIBRARIES>)
  set_target_properties(ring_check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
