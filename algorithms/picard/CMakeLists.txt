pairfold_add_module(LARGE formula_equation.cpp propagate.cpp)
# GCC's `flatten` stops at a lambda that it has cloned, and the forces would then not vectorise.
set_source_files_properties(propagate.cpp TARGET_DIRECTORY pairfold PROPERTIES COMPILE_OPTIONS
                            "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-ipa-cp;-fno-ipa-sra>")
