set(steps algebra.cpp cloud.cpp em.cpp expect_dense.cpp frames.cpp gram_factor.cpp
          register_points.cpp schedule.cpp set_up.cpp starts.cpp transform.cpp)
pairfold_add_module(SOURCES ${steps} dense.cpp estep.cpp expect_near.cpp extrapolation.cpp
                            mstep.cpp)

# The small steps compile as one file, since most of their time would go on Kokkos's headers.
set_target_properties(pairfold PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${steps} TARGET_DIRECTORY pairfold PROPERTIES UNITY_GROUP registration)
