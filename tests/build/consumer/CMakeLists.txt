# A project of its own that uses pairfold: as a subdirectory if PAIRFOLD_CHECKOUT names one, and
# otherwise as an installed package.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(PAIRFOLD_CHECKOUT)
  add_subdirectory("${PAIRFOLD_CHECKOUT}" pairfold)
  if(TARGET pairfold_cli OR CMAKE_BUILD_TYPE)
    message(FATAL_ERROR "As a subdirectory, pairfold must add only the library.")
  endif()
else()
  find_package(pairfold 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE pairfold::pairfold)
