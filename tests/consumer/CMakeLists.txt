# Somebody else's project, for test_install.py. It fetches shoal if it is given a REPOSITORY, and otherwise finds it.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES ${LANGUAGE})

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(shoal GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(shoal)
else()
  find_package(shoal ${WANTED} REQUIRED)
endif()

set_source_files_properties(main.c PROPERTIES LANGUAGE ${LANGUAGE})
add_executable(main main.c)
target_link_libraries(main PRIVATE shoal::shoal)
