pairfold_add_module(
  SOURCES dense.cpp estep.cpp expect_near.cpp extrapolation.cpp far_gaussians.cpp mstep.cpp
  SMALL_SOURCES algebra.cpp cloud.cpp em.cpp expect_dense.cpp expect_far.cpp frames.cpp
                gram_factor.cpp register_points.cpp schedule.cpp set_up.cpp starts.cpp transform.cpp)
