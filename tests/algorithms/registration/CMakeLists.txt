# Two programs, since a device runs each as one test.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
set(of_defaults alignment_test.cpp warp_test.cpp)
list(REMOVE_ITEM sources ${of_defaults})
pairfold_add_test(registration_tests SOURCES ${sources} LIBRARIES pairfold_test_support)
pairfold_add_test(alignment_tests SOURCES ${of_defaults} LIBRARIES pairfold_test_support)
