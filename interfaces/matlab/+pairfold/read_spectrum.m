function [values, names, stated] = read_spectrum(path, varargin)
%READ_SPECTRUM Reads x and its values from a table, or a JCAMP-DX, OPUS, SPA or SPC file.
%   It also reads a page of refractiveindex.info.
%   STATED has the unit, the quantity and an anchor [x n], each [] if the file does not give it. A
%   transmittance or a reflectance is a fraction.
%   Options: 'columns', a cell array of names or of numbers as text; the 'quantity' to read;
%   and the 'range' of x to keep.
  results = pairfold.internal.call('read_spectrum', 'path', path, varargin{:});
  values = results.values;
  names = results.names;
  stated = struct('unit', [], 'quantity', [], 'anchor', []);
  for name = fieldnames(results.stated)'
    stated.(name{1}) = results.stated.(name{1});
  end
end
