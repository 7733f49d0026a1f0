# It reads the silicon table with the command line's reader.
if(NOT TARGET pairfold::io)
  return()
endif()

add_executable(perf_kramers_kronig kramers_kronig.cpp)
target_link_libraries(perf_kramers_kronig PRIVATE pairfold_perf_support pairfold::io)
target_compile_definitions(perf_kramers_kronig
                           PRIVATE PAIRFOLD_KK_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/kk_peers.py")
pairfold_warnings(perf_kramers_kronig)
