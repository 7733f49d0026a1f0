% Runs with an epoch, whose matrices have the members first.

%!shared opm, low
%! opm = fullfile(getenv('PAIRFOLD_GENERATED_CASES'), '..', 'fuzz', 'seeds', 'opm', 'full.opm');
%! low = [6778 100 200 0.1 4.7 6];

%!error <take the third output> [states, times] = pairfold.read_states(opm);
%!error <drag has an effect only with an `epoch`> pairfold.propagate([], [0 60], low, 'drag', 0.01)

%!test % an OPM is obeyed, and an OEM keeps the run
%! [start, ~, stated] = pairfold.read_states(opm);
%! run = pairfold.propagate([], {0, '2020-01-01T00:20'}, start, 'stated', stated, 'sample_interval', 400);
%! burn = struct('time', '2020-01-01T00:10', 'delta_v', [0.002 0 -0.001], 'frame', 'vnb', 'duration', 60);
%! same = pairfold.propagate([], [0 1200], start, 'epoch', '2020-01-01', 'burns', burn, ...
%!     'drag', 2.2 * 3 / 500, 'radiation', 1.3 * 4 / 500, 'transitions', true);
%! assert(run.states, same.states, 1e-7);
%! phi = squeeze(same.transitions);
%! assert(squeeze(run.covariances), phi * squeeze(stated.covariance) * phi', 1e-9);
%! path = [tempname() '.oem'];
%! pairfold.write_oem(path, run);
%! track = pairfold.read_oem(path);
%! delete(path);
%! assert({track.id, track.epoch, track.times}, {'2020-001A', run.epoch, [0; 400; 800; 1200]});
%! assert(track.states, squeeze(run.samples), -1e-15);
%! assert(track.covariances, squeeze(run.sample_covariances), -1e-15);

%!test % a coefficient for each member, and a transition's rows are those of the end
%! air = struct('heights', [100 1000], 'densities', [4e-12 4e-12]);
%! real = {'epoch', '2020-01-01', 'atmosphere', air};
%! both = pairfold.propagate([], [0 600], [low; low], real{:}, 'drag', [0.01 1], 'transitions', true);
%! moved = pairfold.propagate([], [0 600], low + [0 0 0 0 1e-6 0], real{:}, 'drag', 1);
%! assert((moved.states - both.states(2, :)) / 1e-6, both.transitions(2, :, 5), 1e-2);
%! assert(norm(both.states(1, 1:3) - both.states(2, 1:3)) > 0.01);
