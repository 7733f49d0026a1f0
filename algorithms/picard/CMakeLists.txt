pairfold_add_module(LARGE formula_equation.cpp propagate.cpp)
