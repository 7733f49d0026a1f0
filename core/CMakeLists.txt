# A module's own headers are included as "MODULE/FOLDER/NAME.hpp".
target_include_directories(pairfold PRIVATE .)
pairfold_add_folders()
