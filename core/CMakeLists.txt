pairfold_add_module(SOURCES build_info.cpp call.cpp items.cpp reduce.cpp runtime.cpp)
