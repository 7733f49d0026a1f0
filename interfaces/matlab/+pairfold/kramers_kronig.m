function n = kramers_kronig(x, k, varargin)
%KRAMERS_KRONIG The refractive index n from the extinction k at the points x.
%   K is a vector, or has a spectrum in each column. The options are those of
%   pairfold.KramersKronigPlan and of its real_part, such as 'unit', 'anchor' and 'tolerance'.
  of_plan = false(size(varargin));
  for i = 1:2:numel(varargin) - 1
    of_plan(i:i + 1) = ~iscell(varargin{i}) && any(strcmp(varargin{i}, ...
        {'unit', 'rule', 'output_points', 'allow_fft', 'tolerance'}));
  end
  plan = pairfold.KramersKronigPlan(x, varargin{of_plan});
  n = plan.real_part(k, varargin{~of_plan});
end
