function iq = demodulate(rf, varargin)
%DEMODULATE IQ from RF as (sample, channel, frame), with no delay.
%   It needs 'sampling_frequency' and 'centre_frequency'.
%   pairfold.options('demodulate') lists the options.
  results = pairfold.internal.call('demodulate', 'rf', rf, varargin{:});
  iq = results.iq;
end
