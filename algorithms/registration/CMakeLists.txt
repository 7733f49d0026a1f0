pairfold_add_module(
  SOURCES dense.cpp estep.cpp expect_near.cpp extrapolation.cpp mstep.cpp
  SMALL_SOURCES algebra.cpp cloud.cpp em.cpp expect_dense.cpp frames.cpp gram_factor.cpp
                register_points.cpp schedule.cpp set_up.cpp starts.cpp transform.cpp)
