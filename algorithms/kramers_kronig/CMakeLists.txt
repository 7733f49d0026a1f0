pairfold_add_module(LARGE plan.cpp rules/far_segments.cpp)
