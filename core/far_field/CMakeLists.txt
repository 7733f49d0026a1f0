pairfold_add_module(GROUP core LARGE evaluation/attempt.cpp)
