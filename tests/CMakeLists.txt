find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
include(GoogleTest)

# pairfold_add_test(NAME [SOURCES a.cpp ...] [LIBRARIES ...])
#
# A GoogleTest program called NAME, by default of the folder's *_test.cpp, which compile as one file.
# One of LIBRARIES supplies main. A device is slow to start, so there ctest runs the program once,
# and not once for each of its tests.
function(pairfold_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS *_test.cpp)
  endif()
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest)
  pairfold_warnings(${name})
  if(PAIRFOLD_DEVICE)
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  else()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES LABELS ${name})
  endif()
endfunction()

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(algorithms)
add_subdirectory(interfaces)
if(PAIRFOLD_MPI)
  add_subdirectory(ranks)
endif()
if(PAIRFOLD_BUILD_PERF)
  add_subdirectory(perf)
endif()
add_subdirectory(docs)
add_subdirectory(build)
