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
shoal_embed(${device_code})

add_executable(shoal-primes ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
target_include_directories(shoal-primes PRIVATE .)
target_link_libraries(shoal-primes PRIVATE shoal ${libraries} Threads::Threads ${CMAKE_DL_LIBS} m)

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

if(NOT SHOAL_TESTS)
  return()
endif()

# A program for the tests, of one source and of all the objects but that of `replaced`.c.
function(add_test_program name source replaced)
  add_executable(${name} ${source} $<FILTER:$<TARGET_OBJECTS:shoal-primes>,EXCLUDE,/${replaced}[.]c[.]o>)
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE $<TARGET_PROPERTY:shoal-primes,LINK_LIBRARIES>)
endfunction()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(programs ${PROJECT_SOURCE_DIR}/tests/programs)

# Short segments of ECM's multiplier, so that a small B1 takes several.
add_test_program(short-segments ecm/multiplier.c multiplier)
target_compile_definitions(short-segments PRIVATE FIRST_SEGMENT=211 LATER_SEGMENT=11)

# A device that errs on demand, to show the primality tests' checks at work.
add_test_program(faulty-primes ${programs}/faults.c nothing)
target_link_options(faulty-primes PRIVATE
                    LINKER:--wrap=ring_square,--wrap=ring_set,--wrap=ring_get,--wrap=ring_round_off)

# For what the jobs share: a job that only counts, and a library that kills it.
add_test_program(counting_job ${programs}/counting_job.c kinds)
add_library(kill_at MODULE ${programs}/kill_at.c)

# The ring of the primality tests beside GMP.
add_test_program(ring_check ${programs}/ring_check.c main)
