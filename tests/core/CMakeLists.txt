pairfold_add_test(core_tests LIBRARIES pairfold_test_support)
add_subdirectory(far_field)
add_subdirectory(formula)

# Each public header must compile alone.
file(GLOB public_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/core/*/pairfold/*.hpp"
                                           "${PROJECT_SOURCE_DIR}/algorithms/*/pairfold/*.hpp"
                                           "${PROJECT_SOURCE_DIR}/algorithms/*/pairfold/*/*.hpp")
if(PAIRFOLD_BUILD_EXAMPLES AND NOT PAIRFOLD_DEVICE)
  add_library(headers_alone OBJECT)
  if(PAIRFOLD_MPI)
    target_link_libraries(headers_alone PRIVATE MPI::MPI_CXX)
  else()
    list(FILTER public_headers EXCLUDE REGEX "/mpi.hpp$")
  endif()
  foreach(header IN LISTS public_headers)
    cmake_path(GET header STEM name)
    file(CONFIGURE OUTPUT alone/${name}.cpp CONTENT "#include \"${header}\"\n")
    target_sources(headers_alone PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/alone/${name}.cpp")
  endforeach()
  target_link_libraries(headers_alone PRIVATE pairfold::pairfold)
  pairfold_warnings(headers_alone)
endif()
