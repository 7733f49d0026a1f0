# Apart from io/, because it needs the library's probes and waves.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(pairfold_recording STATIC ${sources})
set_target_properties(pairfold_recording PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(pairfold_recording PUBLIC "${PROJECT_SOURCE_DIR}/interfaces")
target_link_libraries(pairfold_recording PUBLIC pairfold::io pairfold::pairfold)
pairfold_warnings(pairfold_recording)
