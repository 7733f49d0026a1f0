function sums = gaussian_sum(targets, sources, weights, sigma, varargin)
%GAUSSIAN_SUM The sum over j of weights(j) exp(-r^2 / (2 sigma^2)) at each target.
%   TARGETS is N x D and SOURCES is M x D. WEIGHTS has M values, or is [].
%   pairfold.options('gaussian_sum') lists the options.
  results = pairfold.internal.call('gaussian_sum', 'targets', targets, 'sources', sources, ...
      'weights', weights, 'sigma', sigma, varargin{:});
  sums = results.sums;
end
