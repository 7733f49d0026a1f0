pairfold_add_module(SMALL_SOURCES cut_to_film.cpp film_lines.cpp film_tractions.cpp free_film.cpp
                                  lattice.cpp segment_forces.cpp segment_stress.cpp)
