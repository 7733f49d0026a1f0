pairfold_add_module(SOURCES propagate.cpp
                    SMALL_SOURCES gravity.cpp harmonic_series.cpp job.cpp outcomes.cpp
                                  sample_segments.cpp tables.cpp)
