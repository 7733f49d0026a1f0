pairfold_add_module(LARGE estep/all_pairs.cpp estep/far_gaussians.cpp estep/near_route.cpp)
