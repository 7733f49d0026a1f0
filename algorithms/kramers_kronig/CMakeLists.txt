pairfold_add_module(SOURCES far_segments.cpp grid.cpp plan.cpp)
