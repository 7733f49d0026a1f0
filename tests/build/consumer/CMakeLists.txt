# A project of its own that uses pairfold: fetched if PAIRFOLD_GIT_URL names a repository, and
# otherwise as an installed package.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(PAIRFOLD_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(pairfold GIT_REPOSITORY "${PAIRFOLD_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(pairfold)
  if(TARGET pairfold_cli OR CMAKE_BUILD_TYPE)
    message(FATAL_ERROR "As a subdirectory, pairfold must add only the library.")
  endif()
else()
  find_package(pairfold 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE pairfold::pairfold)
