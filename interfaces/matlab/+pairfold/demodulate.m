function iq = demodulate(rf, varargin)
%DEMODULATE IQ from RF as (sample, channel, frame), with no delay.
%   It needs 'sampling_frequency' and 'centre_frequency'.
%   Options: 'start_time', 'bandwidth' in hertz, and 'decimation'.
  results = pairfold.internal.call('demodulate', 'rf', rf, varargin{:});
  iq = results.iq;
end
