# The suite's two commands on the real programs. CI's python stage runs the other tests here.
find_package(Python 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python_FOUND)
  return()
endif()
add_test(NAME Perf.RunsAndChecksSmallCases
         COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/scripts/perf" --quick -o small.json
                 --programs $<TARGET_FILE_DIR:perf_kernels> --only ceilings,kernels
                 --filter "^(ceiling/division|size/.*/(8|100))/")
add_test(NAME Perf.ReportsThem
         COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/scripts/perf-report" small.json)
set_tests_properties(Perf.RunsAndChecksSmallCases PROPERTIES FIXTURES_SETUP perf_results)
set_tests_properties(Perf.ReportsThem PROPERTIES FIXTURES_REQUIRED perf_results)
