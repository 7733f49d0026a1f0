function [states, times] = read_states(path, mu)
%READ_STATES Reads N x 6 states, in km and km/s if the header has units, or Keplerian elements.
%   Elements are converted with MU. TIMES has each row's time in seconds, or is [].
  results = pairfold.internal.call('read_states', 'path', path, 'mu', mu);
  states = results.states;
  times = [];
  if isfield(results, 'times')
    times = results.times;
    if nargout < 2
      error('pairfold:input', ['pairfold.read_states: %s has a column of times; take the second ' ...
          'output, and give it to propagate as its "start_times"'], char(path));
    end
  end
end
