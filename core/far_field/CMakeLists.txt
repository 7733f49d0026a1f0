pairfold_add_module()
