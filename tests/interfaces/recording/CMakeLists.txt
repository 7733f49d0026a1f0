pairfold_add_test(recording_tests LIBRARIES pairfold_test_support pairfold_recording
                                            "${PAIRFOLD_MATIO_LIBRARY}" "${PAIRFOLD_HDF5_LIBRARY}"
                                            "${PAIRFOLD_LZF_LIBRARY}")
target_include_directories(recording_tests SYSTEM PRIVATE "${PAIRFOLD_MATIO_INCLUDE_DIR}"
                                                          "${PAIRFOLD_HDF5_INCLUDE_DIR}"
                                                          "${PAIRFOLD_LZF_INCLUDE_DIR}")
if(PAIRFOLD_BLOSC_INCLUDE_DIR AND PAIRFOLD_BLOSC_LIBRARY)
  target_compile_definitions(recording_tests PRIVATE PAIRFOLD_WITH_BLOSC)
  target_include_directories(recording_tests SYSTEM PRIVATE "${PAIRFOLD_BLOSC_INCLUDE_DIR}")
  target_link_libraries(recording_tests PRIVATE "${PAIRFOLD_BLOSC_LIBRARY}")
endif()
