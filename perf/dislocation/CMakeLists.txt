# It reads the copper network with the command line's reader.
if(NOT TARGET pairfold::io)
  return()
endif()

add_executable(perf_dislocation dislocation.cpp)
target_link_libraries(perf_dislocation PRIVATE pairfold_perf_support pairfold::io)
pairfold_warnings(perf_dislocation)
