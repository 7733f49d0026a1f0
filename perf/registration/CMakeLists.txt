# It reads the face's points, and passes points to its peer, through files.
if(TARGET pairfold::io)
  add_executable(perf_registration registration.cpp)
  target_link_libraries(perf_registration PRIVATE pairfold_perf_support pairfold::io)
  target_compile_definitions(perf_registration
                             PRIVATE PAIRFOLD_PYCPD_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peer.py")
  pairfold_warnings(perf_registration)
endif()
