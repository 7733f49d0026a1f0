% Bad input gives an error with the identifier pairfold:input, and never a crash.

%!function calls = every_call()
%!  points = reshape(mod((1:36) * 0.618, 1), 12, 3);
%!  segments = reshape(mod((1:45) * 0.618, 1), 5, 9);
%!  medium = {'mu', 1, 'nu', 0.3, 'core', 0.1};
%!  acquisition = struct('probe', pairfold.probe(3, 3e-4), 'waves', pairfold.wave('angle', 0), ...
%!      'samples', 64, 'sampling_frequency', 4e7, 'centre_frequency', 5e6);
%!  calls = {
%!    'gaussian_sum', {points, points, ones(12, 1), 1, 'tolerance', 0.1}
%!    'nearest_neighbours', {points, points, 2}
%!    'kramers_kronig', {1:5, zeros(1, 5), 'unit', 'eV', 'at_infinity', 1}
%!    'register_points', {points, points(1:9, :), 'outliers', 0.1, 'landmarks', [1 1]}
%!    'cpd_estep', {points, points, 1}
%!    'propagate', {pairfold.gravity(1), [0 1], [1 0 0 0 1 0], 'degree', 15}
%!    'segment_stress', [{points, segments}, medium]
%!    'beamform', {ones(64, 3), acquisition, [0 0], [1 2] * 1e-3, 'f_number', 1}};
%!endfunction

%!function refused = is_refused(name, given)
%!  refused = false;
%!  try
%!    feval(['pairfold.' name], given{:});
%!  catch failure
%!    refused = ~strcmp(failure.identifier, 'pairfold:wrong');
%!    assert(~refused || strcmp(failure.identifier, 'pairfold:input'), '%s: %s', name, failure.message);
%!  end
%!endfunction

%!test % wrong types, and values that are not finite
%! for call = every_call()'
%!   [name, good] = call{:};
%!   assert(~is_refused(name, good));
%!   for k = 1:numel(good)
%!     wrong = {'text', {1}, {}, struct('a', 1), @sin, ones(2, 2, 2, 2, 2), sparse(eye(3))};
%!     if isnumeric(good{k})
%!       wrong = [wrong, {good{k} + Inf}];
%!       if ~strcmp(name, 'register_points')  % for which a NaN is a hole
%!         wrong = [wrong, {good{k} + NaN}];
%!       end
%!     end
%!     for value = wrong
%!       given = good;
%!       given(k) = value;
%!       assert(is_refused(name, given), '%s takes a bad argument %d', name, k);
%!     end
%!   end
%! end

%!test % odd shapes and sizes
%! warning('off', 'pairfold:uncertain', 'local');
%! for call = every_call()'
%!   [name, good] = call{:};
%!   for k = 1:numel(good)
%!     for value = {[], zeros(0, 3), zeros(3, 0), ones(2), ones(1, 9), zeros(12, 3, 0), -1, 1e300, 1i}
%!       given = good;
%!       given(k) = value;
%!       is_refused(name, given);
%!     end
%!   end
%! end

%!error <sources\(0, 1\) is not finite> pairfold.coulomb_sum([1 2], [1 NaN], [])
%!error <tolerence is not an option> pairfold.coulomb_sum(1, 2, [], 'tolerence', 1)
%!error <in pairs> pairfold.coulomb_sum(1, 2, [], 'tolerance')
%!error <given once> pairfold.coulomb_sum(1, 2, [], 'tolerance', 0, 'tolerance', 0)
%!error <gravity.mu is missing> pairfold.propagate(struct('m', 1), [0 1], ones(1, 6))
%!error <100%s.csv> pairfold.read_table('100%s.csv')
%!error <a name and a struct> pairfold_gateway()
