function image = delay_and_sum(spectra, frequencies, delays, varargin)
%DELAY_AND_SUM The sum over k and e of spectra(k, e) exp(2 pi i f(k) delays(p, e)).
%   Options: 'weights', of the size of DELAYS, and 'start_time', which is taken from them.
  results = pairfold.internal.call('delay_and_sum', 'spectra', spectra, ...
      'frequencies', frequencies, 'delays', delays, varargin{:});
  image = results.image;
end
