pairfold_add_module(SOURCES grid.cpp plan.cpp)
