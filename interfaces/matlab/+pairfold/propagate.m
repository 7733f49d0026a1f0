function results = propagate(gravity, interval, start, varargin)
%PROPAGATE Propagates N x 6 positions and velocities over [from to], by Picard iteration.
%   RESULTS has states at the end, status, succeeded, time, segments, iterations, samples
%   (N x K x 6) at sample_times, and crossings with their times, states and directions.
%   'start_times' gives each member a start of its own.
%   pairfold.options('propagate') lists the options.
  [results, verdict] = pairfold.internal.call('propagate', 'gravity', gravity, ...
      'interval', interval, 'start', start, varargin{:});
  results.status = results.status_names(results.status + 1);
  results = rmfield(results, 'status_names');
  pairfold.internal.settle(verdict, results);
end
