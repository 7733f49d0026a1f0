function [segments, box, warnings, cell] = read_network(path, varargin)
%READ_NETWORK Reads M x 9 segments from a ParaDiS .data file, or a table of 9 or 11 columns.
%   BOX has two corners as its rows. Option: 'periodic', three flags. Give CELL to a sum as its
%   'cell', so that it knows how the segments repeat. A periodic file needs that output.
  [results, verdict] = pairfold.internal.call('read_network', 'path', path, varargin{:});
  segments = results.segments;
  warnings = results.warnings;
  box = zeros(0, 3);
  cell = [];
  if isfield(results, 'cell')
    cell = results.cell;
    box = cell.box;
    if nargout < 4 && any(cell.periodic)
      error('pairfold:input', ['pairfold.read_network: %s is a cell that repeats; take the fourth ' ...
          'output, and give it to a sum as its "cell"'], char(path));
    end
  end
  pairfold.internal.settle(verdict, segments, box, warnings, cell);
end
