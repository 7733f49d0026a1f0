pairfold_add_module(LARGE propagate.cpp)
