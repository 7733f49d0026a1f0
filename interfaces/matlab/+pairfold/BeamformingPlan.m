classdef BeamformingPlan < handle
%BEAMFORMINGPLAN Delay-and-sum onto pixels with rows (x, z) or (x, y, z), for a stream of frames.
%   ACQUISITION is a struct of probe, waves, samples and sampling_frequency, and perhaps
%   centre_frequency, start_time, bandwidth, sound_speed, pulse_delay, f_number and frame_rate,
%   in metres, seconds and hertz. A wave's field receivers has the element that each channel
%   records after it, or 0 for a channel to leave out.
%   pairfold.options('BeamformingPlan') lists the options, as 'BeamformingPlan.beamform' does the
%   method's.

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
      [results, verdict] = pairfold.internal.call('BeamformingPlan/beamform', ...
          'handle', self.number, 'data', data, varargin{:});
      image = results.image;
      pairfold.internal.settle(verdict, image);
    end
  end
end
