function results = propagate(gravity, interval, start, varargin)
%PROPAGATE Propagates N x 6 positions and velocities over [from to], by Picard iteration.
%   RESULTS has states at the end, status, succeeded, time, segments, samples (N x K x 6), crossings
%   and crossing_times.
%   Options: 'sample_times', 'tolerance', 'absolute_tolerance', 'max_step', 'max_segments', 'fixed'
%   (a struct of count and limit), 'degree', 'max_iterations', 'event_radius', 'stop_at_event' and
%   'max_crossings'.
  results = pairfold.internal.call('propagate', 'gravity', gravity, 'interval', interval, ...
      'start', start, varargin{:});
  results.status = results.status_names(results.status + 1);
  results = rmfield(results, 'status_names');
end
