pairfold_add_module(SOURCES gravity.cpp harmonic_series.cpp job.cpp propagate.cpp
                            sample_segments.cpp tables.cpp)
