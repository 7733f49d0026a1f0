function [indices, distances] = nearest_neighbours(targets, sources, k, varargin)
%NEAREST_NEIGHBOURS Each target's K nearest sources, as rows of SOURCES, the nearest first.
  results = pairfold.internal.call('nearest_neighbours', 'targets', targets, ...
      'sources', sources, 'k', k, varargin{:});
  indices = results.indices + 1;
  distances = results.distances;
end
