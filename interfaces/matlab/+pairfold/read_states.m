function [states, times, stated] = read_states(path, mu, epoch)
%READ_STATES Reads N x 6 states from a table of those or of Keplerian elements, an OPM or an OEM.
%   They are in km and km/s if the file has units. Elements are converted with MU, which is the
%   Earth's if it is left out or []. TIMES has each row's time in seconds, or is []. They count from
%   the date EPOCH, if that is given. STATED has all that the file says beside the states, such as
%   its epoch, ids, drag and burns; give it to propagate as its 'stated'.
  if nargin < 2
    mu = [];
  end
  if nargin < 3
    epoch = [];
  end
  results = pairfold.internal.call('read_states', 'path', path, 'mu', mu, 'epoch', epoch);
  states = results.states;
  stated = rmfield(results, 'states');
  if isfield(stated, 'epoch') && nargout < 3
    error('pairfold:input', ['pairfold.read_states: the states of %s have an epoch; take the ' ...
        'third output, and give it to propagate as its "stated"'], char(path));
  end
  times = [];
  if isfield(results, 'times')
    times = results.times;
    if nargout < 2
      error('pairfold:input', ['pairfold.read_states: %s has a column of times; take the second ' ...
          'output, and give it to propagate as its "start_times"'], char(path));
    end
  end
end
