pairfold_add_module(
  SOURCES phase_product.cpp plan.cpp
  SMALL_SOURCES acquisition.cpp aperture.cpp b_mode.cpp coverage.cpp delay_and_sum.cpp
                delay_and_sum_plan.cpp demodulate.cpp focus.cpp interpolation.cpp pixel_order.cpp
                scene.cpp scene_checks.cpp signal.cpp sphere_fit.cpp)
