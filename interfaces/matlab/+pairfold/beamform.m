function image = beamform(data, acquisition, x, z, varargin)
%BEAMFORM An ultrasound image, as (z, x) or (z, x, frame), on the grid of the vectors X and Z.
%   See pairfold.BeamformingPlan for the other arguments. 'analytic' is an option here too.
  if ~isnumeric(x) || ~isnumeric(z) || ~isvector(x) || ~isvector(z)
    error('pairfold:input', 'pairfold.beamform: x and z must be vectors; a plan takes any pixels');
  end
  of_call = false(size(varargin));
  for i = 1:2:numel(varargin) - 1
    of_call(i:i + 1) = isequal(varargin{i}, 'analytic');
  end
  [across, down] = meshgrid(double(x), double(z));
  plan = pairfold.BeamformingPlan(acquisition, [across(:), down(:)], varargin{~of_call});
  image = reshape(plan.beamform(data, varargin{of_call}), numel(z), numel(x), []);
end
