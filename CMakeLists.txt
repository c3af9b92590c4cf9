cmake_minimum_required(VERSION 3.16)
file(STRINGS include/shoal/core.h version REGEX "define SHOAL_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(shoal VERSION ${version} LANGUAGES C DESCRIPTION "C loops and NumPy formulas on any GPU, or the CPU")

# Inside another project, or in a Python wheel, the defaults build the library and nothing else.
set(standalone OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT SKBUILD)
  set(standalone ON)
endif()
option(SHOAL_COMMAND "Build the shoal command" ${standalone})
option(SHOAL_PRIMES "Build shoal-primes" ${standalone})
option(SHOAL_INSTALL "Install the library, its headers, package files and manual, and the programs" ${standalone})
option(SHOAL_TESTS "Build the tests" OFF)
option(SHOAL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SHOAL_STRICT "Treat warnings as errors" OFF)

if(standalone)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${SHOAL_STRICT}>:-Werror>)
else()
  # A parent's flags reach this folder, and the library's answers depend on NaNs and on exact rounding.
  add_compile_options(-fno-fast-math)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
if(SHOAL_SANITIZE)
  # Reports need only the line tables, which compile a fifth sooner than all the debugging information. -Og
  # compiles a third sooner than -O1.
  add_compile_options(-Og -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# Writes embedded.c, which holds these files as text, in the current binary folder.
function(shoal_embed)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(
    OUTPUT embedded.c
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${ARGN}" -DOUTPUT=embedded.c -P ${script}
    DEPENDS ${ARGN} ${script}
    VERBATIM)
endfunction()

# Device code, and the headers that it shares with the host, are compiled into the library as text.
file(GLOB device_code CONFIGURE_DEPENDS src/*/*.cl src/*/*_plan.h src/dialect/divisor.h include/shoal/big/*.h)
list(FILTER device_code EXCLUDE REGEX "big_host.h$")
shoal_embed(${device_code})

# What differs between operating systems lies in twin folders, here and in the command.
if(WIN32)
  set(system windows)
else()
  set(system posix)
endif()
file(GLOB sources CONFIGURE_DEPENDS src/*/*.c src/base/${system}/*.c)
add_library(shoal SHARED ${sources} ${PROJECT_BINARY_DIR}/embedded.c)
add_library(shoal::shoal ALIAS shoal)
set_target_properties(shoal PROPERTIES C_VISIBILITY_PRESET hidden DEFINE_SYMBOL SHOAL_EXPORTS)
# The soname's number rises only if programs built earlier would break. A wheel cannot hold the symbolic links.
if(NOT SKBUILD)
  set_target_properties(shoal PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()
target_include_directories(shoal PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
# A loop's serial copy must round as the devices do.
foreach(language C CXX)
  target_compile_options(shoal PUBLIC
                         $<$<COMPILE_LANG_AND_ID:${language},GNU,Clang,AppleClang,IntelLLVM>:-ffp-contract=off>)
endforeach()
# The headers need C++17. Asking that of a project that has no C++ compiler would be an error.
target_compile_features(shoal INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>)
if(WIN32)
  include(cmake/windows.cmake)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(shoal PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
  # Worker threads and drivers outlive a dlclose, so the library stays mapped.
  target_link_options(shoal PRIVATE LINKER:-z,nodelete)
endif()

# VkFFT, for FFTs on opencl, is a header that calls OpenCL directly. Its module lies beside the library, which loads it.
find_path(VKFFT_INCLUDE vkFFT.h PATH_SUFFIXES vkFFT)
find_path(OPENCL_INCLUDE CL/cl.h)
find_library(OPENCL_LIBRARY NAMES OpenCL libOpenCL.so.1)
if(VKFFT_INCLUDE AND OPENCL_INCLUDE AND OPENCL_LIBRARY)
  add_library(shoal-vkfft MODULE src/linear/module/vkfft_module.c)
  set_target_properties(shoal-vkfft PROPERTIES C_VISIBILITY_PRESET hidden DEFINE_SYMBOL SHOAL_EXPORTS)
  target_include_directories(shoal-vkfft PRIVATE include src)
  target_include_directories(shoal-vkfft SYSTEM PRIVATE ${VKFFT_INCLUDE} ${OPENCL_INCLUDE})
  target_link_libraries(shoal-vkfft PRIVATE ${OPENCL_LIBRARY} m)
  # It only writes kernels' source: optimising or instrumenting its 30,000 lines would only slow the build.
  target_compile_options(shoal-vkfft PRIVATE -O0 -fno-sanitize=all)
  add_dependencies(shoal shoal-vkfft)
endif()

if(SHOAL_COMMAND)
  add_subdirectory(tools/shoal)
endif()
if(SHOAL_PRIMES AND NOT WIN32)
  add_subdirectory(tools/primes)
endif()
if(standalone AND NOT WIN32)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()
if(SKBUILD AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_subdirectory(python)
endif()
if(SHOAL_TESTS)
  add_subdirectory(tests)
endif()
if(SHOAL_INSTALL)
  include(cmake/install.cmake)
endif()
if(SHOAL_INSTALL AND standalone AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  include(cmake/deb.cmake)
endif()
