add_library(pairfold_every_call OBJECT every_call.cpp)
target_link_libraries(pairfold_every_call PUBLIC pairfold_test_support)
pairfold_warnings(pairfold_every_call)

pairfold_add_test(algorithm_tests LIBRARIES pairfold_every_call)
pairfold_add_folders()

# Kokkos fixes its number of threads at start-up, so this comparison takes several processes.
if(NOT PAIRFOLD_DEVICE)
  add_executable(print_digests print_digests.cpp)
  target_link_libraries(print_digests PRIVATE pairfold_every_call)
  pairfold_warnings(print_digests)
  add_test(NAME Conventions.SameBitsOnOneTwoAndThreeThreads
           COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:print_digests>
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/same_bits.cmake")
endif()
