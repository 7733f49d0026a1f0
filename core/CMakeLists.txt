pairfold_add_modules()
