pairfold_add_module(LARGE fourier/phase_product.cpp plan.cpp)
