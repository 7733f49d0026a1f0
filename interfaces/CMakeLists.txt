add_subdirectory(io)
if(PAIRFOLD_BUILD_CLI)
  add_subdirectory(cli)
endif()
