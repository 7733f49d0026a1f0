function [segments, box, warnings, cell, nodes, links] = read_network(path, varargin)
%READ_NETWORK Reads M x 9 segments from a ParaDiS or ExaDiS file, or a table of 9 or 11 columns.
%   BOX has two corners as its rows. Option: 'periodic', three flags. Give CELL to a sum as its
%   'cell', so that it knows how the segments repeat. A periodic file needs that output.
%   NODES is K x 3, and LINKS has each segment's two nodes, from 1. With the option 'nodes', a table
%   of them, PATH is a table of links, which are taken the shorter way round the option 'period'.
  [results, verdict] = pairfold.internal.call('read_network', 'path', path, varargin{:});
  segments = results.segments;
  warnings = results.warnings;
  nodes = results.nodes;
  links = double(results.links) + 1;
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
  pairfold.internal.settle(verdict, segments, box, warnings, cell, nodes, links);
end
