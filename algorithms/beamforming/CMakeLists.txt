pairfold_add_module(SOURCES delay_and_sum.cpp phase_product.cpp)
