function stress = segment_stress(points, segments, varargin)
%SEGMENT_STRESS N x 6 (xx, yy, zz, xy, yz, xz) at N x 3 points, in an infinite medium.
%   SEGMENTS is M x 9: start, end and Burgers vector. It needs 'mu', 'nu' and 'core'.
%   pairfold.options('segment_stress') lists the options.
  results = pairfold.internal.call('segment_stress', 'points', points, ...
      'segments', segments, varargin{:});
  stress = results.stress;
end
