pairfold_add_module(SOURCES film_tractions.cpp segment_stress.cpp)
