function n = kramers_kronig(x, k, varargin)
%KRAMERS_KRONIG The refractive index n from the extinction k at the points x, which need a 'unit'.
%   K is a vector, or has a spectrum in each column.
%   pairfold.options('kramers_kronig') lists the options.
  [results, verdict] = pairfold.internal.call('kramers_kronig', 'x', x, ...
      'k', pairfold.internal.as_rows(k), varargin{:});
  n = pairfold.internal.shaped_like(k, results.n);
  pairfold.internal.settle(verdict, n);
end
