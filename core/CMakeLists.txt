pairfold_add_module(SMALL_SOURCES build_info.cpp call.cpp items.cpp reduce.cpp runtime.cpp)
