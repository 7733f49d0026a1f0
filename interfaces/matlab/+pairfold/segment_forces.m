function forces = segment_forces(segments, varargin)
%SEGMENT_FORCES M x 6 Peach-Koehler forces, on each segment's start and then on its end.
%   It needs 'mu', 'nu' and 'core'.
%   pairfold.options('segment_forces') lists the options.
  results = pairfold.internal.call('segment_forces', 'segments', segments, varargin{:});
  forces = results.forces;
end
