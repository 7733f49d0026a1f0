function [p1, pt1, px, energy] = cpd_estep(fixed, moving, sigma2, varargin)
%CPD_ESTEP One expectation step of Coherent Point Drift: P 1, P' 1, P x and the energy.
%   'weights' belong to the fixed points.
%   pairfold.options('cpd_estep') lists the options.
  results = pairfold.internal.call('cpd_estep', 'fixed', fixed, 'moving', moving, ...
      'sigma2', sigma2, varargin{:});
  p1 = results.p1;
  pt1 = results.pt1;
  px = results.px;
  energy = results.energy;
end
