pairfold_add_module(GROUP core)
