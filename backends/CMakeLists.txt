pairfold_add_module(SOURCES exp_bounds.cpp)
