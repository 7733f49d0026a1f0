function [values, indices] = reduce(formula, targets, sources, parameters, varargin)
%REDUCE Sums a formula, given as text, over all pairs of a target and a source.
%   VALUES = pairfold.reduce(FORMULA, TARGETS, SOURCES, PARAMETERS) takes the formula's variables as
%   the fields of three structs. Those of TARGETS and SOURCES have a row for each, and a page for
%   each problem of a batch. PARAMETERS may be left out. In the formula, i and j count from 1.
%
%     sums = pairfold.reduce('exp(-sqdist(x, y) / s^2) * b', struct('x', X), ...
%                            struct('y', Y, 'b', B), struct('s', 0.1));
%
%   With the 'reduction' min, max or k_smallest, INDICES has the rows where the values were found,
%   or 0 where there was none. pairfold.options('reduce') lists the options.
  if nargin < 4
    parameters = [];
  elseif ischar(parameters) || isstring(parameters)
    varargin = [{parameters}, varargin];
    parameters = [];
  end
  [results, verdict] = pairfold.internal.call('reduce', 'formula', formula, ...
      'targets', numeric(targets), 'sources', numeric(sources), ...
      'parameters', numeric(parameters), varargin{:});
  values = results.values;
  indices = [];
  if isfield(results, 'indices')
    indices = results.indices + 1;
  end
  pairfold.internal.settle(verdict, values);
end

function variables = numeric(variables)
  if isstruct(variables) && isscalar(variables)
    for name = fieldnames(variables)'
      if isinteger(variables.(name{1}))
        variables.(name{1}) = double(variables.(name{1}));
      end
    end
  end
end
