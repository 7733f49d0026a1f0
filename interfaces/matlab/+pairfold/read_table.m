function [values, names] = read_table(path)
%READ_TABLE Reads CSV or one of its relatives, or a .npy file, as the command line does.
  results = pairfold.internal.call('read_table', 'path', path);
  values = results.values;
  names = results.names;
end
