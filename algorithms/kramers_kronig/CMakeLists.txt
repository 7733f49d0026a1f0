pairfold_add_module(LARGE grid.cpp plan.cpp rules/far_segments.cpp)
