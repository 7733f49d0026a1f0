function moved = transform_points(transform, points, varargin)
%TRANSFORM_POINTS Moves any N x D points by the transform of a registration.
  results = pairfold.internal.call('transform_points', 'transform', transform, ...
      'points', points, varargin{:});
  moved = results.moved;
end
