function moved = transform_points(transform, points, varargin)
%TRANSFORM_POINTS Moves any N x D points by a transform or its 4 x 4 matrix. NaN rows stay NaN.
  results = pairfold.internal.call('transform_points', ...
      'transform', pairfold.internal.as_transform(transform), 'points', points, varargin{:});
  moved = results.moved;
end
