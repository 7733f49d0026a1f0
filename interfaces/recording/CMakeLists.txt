# Apart from io/, because it needs the library's probes and waves.
add_library(pairfold_recording STATIC acquisition_from.cpp parameter_names.cpp parameters.cpp
                                      probe_from.cpp recording.cpp waves_from.cpp)
set_target_properties(pairfold_recording PROPERTIES UNITY_BUILD ON)
target_include_directories(pairfold_recording PUBLIC "${PROJECT_SOURCE_DIR}/interfaces")
target_link_libraries(pairfold_recording PUBLIC pairfold::io pairfold::pairfold)
pairfold_warnings(pairfold_recording)
