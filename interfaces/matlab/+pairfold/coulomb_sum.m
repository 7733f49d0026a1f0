function sums = coulomb_sum(targets, sources, weights, varargin)
%COULOMB_SUM The sum over j of weights(j) / r at each target, without the terms where r is 0.
%   TARGETS is N x D and SOURCES is M x D. WEIGHTS has M values, or is [].
%   pairfold.options('coulomb_sum') lists the options.
  results = pairfold.internal.call('coulomb_sum', 'targets', targets, 'sources', sources, ...
      'weights', weights, varargin{:});
  sums = results.sums;
end
