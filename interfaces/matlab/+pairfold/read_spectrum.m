function [values, names] = read_spectrum(path, varargin)
%READ_SPECTRUM Reads x and its values from a table, a JCAMP-DX or a refractiveindex.info file.
%   Option: 'columns', a cell array of names, or of numbers as text.
  results = pairfold.internal.call('read_spectrum', 'path', path, varargin{:});
  values = results.values;
  names = results.names;
end
