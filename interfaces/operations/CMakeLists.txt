find_package(Threads REQUIRED)

# Kokkos stays private, so that the Python module and the MEX file compile without it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(pairfold_operations STATIC ${sources})
set_target_properties(pairfold_operations PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(pairfold_operations PUBLIC "${PROJECT_SOURCE_DIR}/interfaces"
                                                      "${PROJECT_SOURCE_DIR}/backends"
                                                      "${PROJECT_SOURCE_DIR}/core/runtime")
target_link_libraries(pairfold_operations PRIVATE pairfold::pairfold pairfold::io
                                                  pairfold_recording Threads::Threads)
pairfold_warnings(pairfold_operations)
