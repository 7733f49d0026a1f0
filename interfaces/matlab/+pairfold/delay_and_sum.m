function image = delay_and_sum(spectra, frequencies, delays, varargin)
%DELAY_AND_SUM The sum over k and e of spectra(k, e) exp(2 pi i f(k) delays(p, e)).
%   'weights' has the size of DELAYS.
%   pairfold.options('delay_and_sum') lists the options.
  results = pairfold.internal.call('delay_and_sum', 'spectra', spectra, ...
      'frequencies', frequencies, 'delays', delays, varargin{:});
  image = results.image;
end
