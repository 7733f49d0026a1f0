pairfold_add_module(
  SOURCES phase_product.cpp plan.cpp
  SMALL_SOURCES aperture.cpp b_mode.cpp delay_and_sum.cpp delay_and_sum_plan.cpp demodulate.cpp
                interpolation.cpp pixel_order.cpp scene.cpp signal.cpp)
