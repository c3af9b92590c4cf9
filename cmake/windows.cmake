# What the library needs on Windows, where MinGW-w64 builds it.
if(NOT MINGW)
  message(FATAL_ERROR "shoal.dll is built with MinGW-w64, and other compilers then link with it: see docs/windows.md")
endif()

enable_language(RC)

# Windows 7's interface, C99's printf and strtod, and 64-bit positions in files.
add_compile_definitions(_WIN32_WINNT=0x0601 __USE_MINGW_ANSI_STDIO=1 _FILE_OFFSET_BITS=64)

# shoal.dll, with no prefix and with its module beside it, needs no DLL of the compiler's.
set(CMAKE_SHARED_MODULE_PREFIX "")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set_target_properties(shoal PROPERTIES PREFIX "")
add_link_options(-static)
target_link_options(shoal PRIVATE -static)

# The x87 rounds otherwise than the devices do, in a loop's serial copy too. Visual C++ aligns the stack to 4 bytes only.
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  foreach(language C CXX)
    target_compile_options(shoal PUBLIC "$<$<COMPILE_LANG_AND_ID:${language},GNU,Clang>:-msse2;-mfpmath=sse>")
  endforeach()
  target_compile_options(shoal PRIVATE -mstackrealign)
  add_compile_options(-msse2 -mfpmath=sse)
endif()

# Visual C++ makes its import library from shoal.def.
target_link_options(shoal PRIVATE LINKER:--output-def,${PROJECT_BINARY_DIR}/exports.def)
add_custom_command(
  TARGET shoal POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DINPUT=${PROJECT_BINARY_DIR}/exports.def -DOUTPUT=$<TARGET_LINKER_FILE_DIR:shoal>/shoal.def
          -P ${CMAKE_CURRENT_LIST_DIR}/exports.cmake
  VERBATIM)

# VkFFT's module needs OpenCL's import library, which MinGW lacks, and two sets of headers that are the same on every
# system. When they come from another system's include folder, they are copied out, since the rest of that is wrong.
find_file(VKFFT_HEADER vkFFT.h PATH_SUFFIXES vkFFT PATHS /usr/include CMAKE_FIND_ROOT_PATH_BOTH)
find_path(OPENCL_HEADERS cl.h PATH_SUFFIXES CL PATHS /usr/include CMAKE_FIND_ROOT_PATH_BOTH)
if(VKFFT_HEADER AND OPENCL_HEADERS AND CMAKE_DLLTOOL)
  set(folder ${PROJECT_BINARY_DIR}/opencl)
  file(COPY ${VKFFT_HEADER} ${OPENCL_HEADERS} DESTINATION ${folder})
  file(READ ${CMAKE_CURRENT_LIST_DIR}/opencl.def functions)
  if(CMAKE_SIZEOF_VOID_P EQUAL 8)
    string(REGEX REPLACE "@[0-9]+" "" functions "${functions}")
  endif()
  file(WRITE ${folder}/OpenCL.def "${functions}")
  execute_process(COMMAND ${CMAKE_DLLTOOL} --kill-at -d OpenCL.def -l libOpenCL.a WORKING_DIRECTORY ${folder})
  set(VKFFT_INCLUDE ${folder})
  set(OPENCL_INCLUDE ${folder})
  set(OPENCL_LIBRARY ${folder}/libOpenCL.a)
endif()
