pairfold_add_module(LARGE estep/all_pairs.cpp estep/far_gaussians.cpp estep/near_route.cpp
                          estep/rigid_route.cpp surface/descriptors.cpp)
