find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
include(GoogleTest)

# pairfold_add_test(NAME SOURCES a.cpp ... [LIBRARIES ...])
#
# A GoogleTest program called NAME; one of LIBRARIES supplies main. Its tests are listed when ctest
# starts rather than at build time, so that a CUDA build needs no GPU.
function(pairfold_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "pairfold_add_test: unexpected arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} pairfold::pairfold GTest::gmock
                                        GTest::gtest)
  pairfold_warnings(${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(algorithms)
add_subdirectory(picard)
add_subdirectory(registration)
add_subdirectory(kramers_kronig)
add_subdirectory(beamforming)
add_subdirectory(dislocation)
add_subdirectory(far_field)
if(PAIRFOLD_BUILD_CLI)
  add_subdirectory(interfaces)
endif()
add_subdirectory(build)
