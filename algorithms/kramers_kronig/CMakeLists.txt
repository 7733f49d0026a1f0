pairfold_add_module(SOURCES corrected_rule.cpp)
