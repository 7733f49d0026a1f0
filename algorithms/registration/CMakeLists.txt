pairfold_add_module(SOURCES estep.cpp)
