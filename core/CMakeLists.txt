pairfold_add_module(
  SOURCES far_field/attempt.cpp
  SMALL_SOURCES build_info.cpp call.cpp communicator.cpp items.cpp reduce.cpp runtime.cpp
                far_field/geometry.cpp far_field/grid.cpp far_field/lists.cpp far_field/plan.cpp
                far_field/sample.cpp far_field/sum.cpp far_field/tree.cpp)
