# The command builds without the libraries of its file formats. HAVE_LIBCSV, HAVE_LIBPNG and HAVE_LIBTIFF are 1 or 0,
# and a format whose library was absent says which package it needs.
file(GLOB sources CONFIGURE_DEPENDS *.c image/*.c plot/*.c ${system}/*.c ${system}/*.rc)

find_package(PNG 1.6 QUIET)
find_package(TIFF 4 QUIET)
find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)
if(CSV_INCLUDE_DIR AND CSV_LIBRARY)
  set(CSV_FOUND TRUE)
  file(GLOB table_sources CONFIGURE_DEPENDS table/*.c)
  list(APPEND sources ${table_sources})
  add_library(CSV::CSV UNKNOWN IMPORTED)
  set_target_properties(CSV::CSV PROPERTIES IMPORTED_LOCATION ${CSV_LIBRARY}
                                            INTERFACE_INCLUDE_DIRECTORIES ${CSV_INCLUDE_DIR})
endif()

add_executable(shoal_command)
set_target_properties(shoal_command PROPERTIES OUTPUT_NAME shoal)
target_link_libraries(shoal_command PRIVATE shoal m)
target_compile_definitions(shoal_command PRIVATE _FILE_OFFSET_BITS=64)

foreach(name CSV PNG TIFF)
  string(TOLOWER ${name} lower)
  target_compile_definitions(shoal_command PRIVATE HAVE_LIB${name}=$<BOOL:${${name}_FOUND}>)
  if(${name}_FOUND)
    target_link_libraries(shoal_command PRIVATE ${name}::${name})
  else()
    message(STATUS "The shoal command will lack ${name} files: install lib${lower}-dev to have them")
    list(FILTER sources EXCLUDE REGEX "/${lower}_[^/]*$")
  endif()
endforeach()
target_sources(shoal_command PRIVATE ${sources})

# The fuzz targets for the readers, with a main that replays files in place of the command's.
if(SHOAL_TESTS AND CSV_FOUND AND NOT WIN32)
  foreach(name npy table)
    add_executable(replay_${name} ../../tests/fuzz/${name}.c ../../tests/fuzz/replay.c
                                  $<FILTER:$<TARGET_OBJECTS:shoal_command>,EXCLUDE,/main[.]c[.]o>)
    target_link_libraries(replay_${name} PRIVATE $<TARGET_PROPERTY:shoal_command,LINK_LIBRARIES>)
    set_target_properties(replay_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  endforeach()
endif()
