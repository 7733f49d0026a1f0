function sums = laplace_sum(targets, sources, weights, length, varargin)
%LAPLACE_SUM The sum over j of weights(j) exp(-r / length) at each target.
%   TARGETS is N x D and SOURCES is M x D. WEIGHTS has M values, or is [].
%   pairfold.options('laplace_sum') lists the options.
  results = pairfold.internal.call('laplace_sum', 'targets', targets, 'sources', sources, ...
      'weights', weights, 'length', length, varargin{:});
  sums = results.sums;
end
