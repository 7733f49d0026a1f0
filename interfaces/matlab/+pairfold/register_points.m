function results = register_points(fixed, moving, varargin)
%REGISTER_POINTS The motion that takes M x D points onto N x D ones, from any pose.
%   RESULTS has moved, transform, sigma2, iterations, converged, overlap and residual.
%   'weights' belong to the fixed points. Indices count from 1, and a match's is 0 for none.
%   pairfold.options('register_points') lists the options.
  for i = 1:2:numel(varargin) - 1
    if isequal(varargin{i}, 'landmarks') && isnumeric(varargin{i + 1})
      varargin{i + 1} = double(varargin{i + 1}) - 1;
    elseif isequal(varargin{i}, 'start')
      varargin{i + 1} = pairfold.internal.as_transform(varargin{i + 1});
    end
  end
  [results, verdict] = pairfold.internal.call('register_points', 'fixed', fixed, ...
      'moving', moving, varargin{:});
  if isfield(results, 'fixed_matches')
    results.fixed_matches.index = results.fixed_matches.index + 1;
    results.moving_matches.index = results.moving_matches.index + 1;
  end
  pairfold.internal.settle(verdict, results);
end
