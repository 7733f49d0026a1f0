function results = propagate(gravity, interval, start, varargin)
%PROPAGATE Propagates N x 6 positions and velocities over [from to], by Picard iteration.
%   RESULTS has states at the end, status, succeeded, time, segments, iterations, samples
%   (N x K x 6) at sample_times, and crossings with their times, states and directions.
%   'start_times' gives each member a start of its own, and 'stated' takes the third output of
%   read_states.
%
%   With an 'epoch', such as '2024-03-01T12:00:00' in UTC, the run is in the real solar system, and
%   INTERVAL may be a cell with dates, as in {0, '2024-03-02'}. A GRAVITY of [] is the Earth, which
%   then has its J2. 'burns' is a struct array of time, delta_v, frame and perhaps duration, and
%   'atmosphere' a struct of heights, densities and perhaps bulge_densities; either may be a file.
%   'transitions' and 'covariance' add transitions and covariances (N x 6 x 6) to RESULTS, with
%   sample_transitions and sample_covariances (N x K x 6 x 6).
%   pairfold.options('propagate') lists the options.
  if iscell(interval)
    interval = cellfun(@as_text, interval, 'UniformOutput', false);
  end
  [results, verdict] = pairfold.internal.call('propagate', 'gravity', gravity, ...
      'interval', interval, 'start', start, varargin{:});
  results = pairfold.internal.with_status_names(results);
  pairfold.internal.settle(verdict, results);
end

function time = as_text(time)
  if isnumeric(time) && isscalar(time) && isreal(time)
    time = sprintf('%.17g', time);
  elseif isstring(time)
    time = char(time);
  end
end
