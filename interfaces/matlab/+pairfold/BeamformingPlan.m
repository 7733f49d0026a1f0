classdef BeamformingPlan < handle
%BEAMFORMINGPLAN Delay-and-sum onto pixels with rows (x, z) or (x, y, z), for a stream of frames.
%   ACQUISITION is a struct of probe, waves, samples and sampling_frequency, and perhaps
%   centre_frequency, start_time, bandwidth, sound_speed and pulse_delay, in metres, seconds and hertz.
%   Options: 'f_number', 'interpolation' ('nearest', 'linear', 'cubic' or 'fourier'), 'window'
%   ('boxcar', 'hann' or 'tukey'), 'taper', and for 'fourier', 'band' and 'tolerance'.

  properties (Hidden, Transient, SetAccess = private)
    number
    cleanup
  end

  methods
    function self = BeamformingPlan(acquisition, pixels, varargin)
      [self.number, self.cleanup] = pairfold.internal.keep( ...
          'BeamformingPlan', 'acquisition', acquisition, 'pixels', pixels, varargin{:});
    end

    function image = beamform(self, data, varargin)
      % (pixel, frame) from RF or IQ as (sample, channel, wave, frame), or with one wave
      % (sample, channel, frame). It is complex, unless 'analytic' is false.
      results = pairfold.internal.call('BeamformingPlan/beamform', 'handle', self.number, ...
          'data', data, varargin{:});
      image = results.image;
    end
  end
end
