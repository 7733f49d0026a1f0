function [segments, box, warnings] = read_network(path, varargin)
%READ_NETWORK Reads M x 9 segments from a ParaDiS .data file, or a table of 9 or 11 columns.
%   BOX has two corners as its rows. Option: 'periodic', three flags.
  results = pairfold.internal.call('read_network', 'path', path, varargin{:});
  segments = results.segments;
  box = results.box;
  warnings = results.warnings;
end
