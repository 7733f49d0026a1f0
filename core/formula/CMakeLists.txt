pairfold_add_module(LARGE pass.cpp)
