function results = register_points(fixed, moving, varargin)
%REGISTER_POINTS Coherent Point Drift: the motion that takes M x D points onto N x D ones.
%   RESULTS has moved, transform, sigma2, iterations and converged.
%   Options: 'motion' ('rigid', 'affine' or 'nonrigid'), 'weights' of the fixed points, 'outliers',
%   'scale', 'normalize', 'beta', 'lambda', 'max_iterations', 'stop', 'tolerance', 'float_pairs',
%   'start' (a transform), 'sigma2', 'rotations', 'landmarks' (rows of a fixed and a moving
%   index), 'landmark_error' and 'matches'. A match's index is 0 where there is none.
  for i = 1:2:numel(varargin) - 1
    if isequal(varargin{i}, 'landmarks') && isnumeric(varargin{i + 1})
      varargin{i + 1} = double(varargin{i + 1}) - 1;
    end
  end
  results = pairfold.internal.call('register_points', 'fixed', fixed, 'moving', moving, ...
      varargin{:});
  if isfield(results, 'fixed_matches')
    results.fixed_matches.index = results.fixed_matches.index + 1;
    results.moving_matches.index = results.moving_matches.index + 1;
  end
end
