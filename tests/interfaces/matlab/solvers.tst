% Each solver against the values that the C++ tests use, or against a closed form.

%!function error = over_peak(found, expected)
%!  assert(size(found), size(expected));
%!  assert(all(isfinite(found(:))));
%!  error = norm(double(found(:)) - expected(:), Inf) / max(abs(expected(:)));
%!endfunction

%!function path = stored(name)
%!  path = fullfile(getenv('PAIRFOLD_GENERATED_CASES'), name);
%!endfunction

%!function values = table_in(name)
%!  values = dlmread(stored(name), ',', 1, 0);
%!endfunction

%!function path = public(topic, name)
%!  path = fullfile(getenv('PAIRFOLD_CASES'), topic, 'public', name);
%!endfunction

%!test % Kramers-Kronig, on a row, a column and several columns
%! expected = table_in('kramers_kronig/lorentzian_90001.csv');
%! x = 2450 + 0.01 * (0:90000);
%! k = 6.25 ./ ((x - 2800).^2 + 625) - 6.25 ./ ((x + 2800).^2 + 625);
%! n = pairfold.kramers_kronig(x, k, 'unit', 'cm-1', 'rule', 'corrected', 'at_infinity', 0);
%! assert(over_peak(n(expected(:, 1) + 1), expected(:, 4)') < 1e-9);
%! both = pairfold.kramers_kronig(x', single([k; 2 * k]'), 'unit', 'cm-1', 'at_infinity', 0, ...
%!     'rule', 'corrected');
%! assert(class(both), 'single');
%! assert(over_peak(both, [n; 2 * n]') < 1e-4);

%!test % a plan's other transforms
%! w = 1 + 0.1 * sinh(linspace(-2.975, 6.365, 2001)');
%! index = sqrt(2.25 + 0.8 ./ (1 - w.^2 - 0.3i * w));
%! plan = pairfold.KramersKronigPlan(w, 'unit', 'eV');
%! [k, uncertainty] = plan.imaginary_part(real(index), 'at_infinity', 1.5, 'high_tail', -2);
%! assert(over_peak(k, imag(index)) < 1e-3);
%! assert(size(uncertainty), size(k));
%! reflectance = abs((index - 1) ./ (index + 1)).^2;
%! [n, k] = plan.refractive_index(reflectance, plan.phase(reflectance));
%! assert(over_peak(n + 1i * k, index) < 5e-3);
%! plan = pairfold.KramersKronigPlan([1 2 4], 'unit', 'um');
%! assert(plan.extinction('transmittance', [1 1 1] / 2, 1e-5), log(2) * [1 2 4] / (40 * pi), 1e-14);

%!test % the E-step
%! fixed = table_in('registration/estep_fixed.csv');
%! [p1, pt1, px, energy] = pairfold.cpd_estep(fixed(:, 1:3), ...
%!     table_in('registration/estep_moving.csv'), 0.02, 'weights', fixed(:, 4)');
%! assert(over_peak([p1, px], table_in('registration/estep_expected.csv')) < 1e-12);
%! assert(pt1, fixed(:, 4), 1e-12);
%! assert(energy, -938.40688157667387, -1e-12);

%!test % registration, with indices from 1, and its saved transform
%! rand('state', 1);
%! moving = rand(300, 2) .* [1 2];
%! turn = [cos(0.3), -sin(0.3); sin(0.3), cos(0.3)];
%! fixed = flipud(1.2 * moving * turn' + [3 4]);
%! fit = pairfold.register_points(fixed, moving, 'scale', true, 'matches', true, 'landmarks', [300 1]);
%! assert(fit.converged, true);
%! assert(fit.transform.matrix, 1.2 * turn, 1e-6);
%! assert(fit.moving_matches.index, (300:-1:1)');
%! path = [tempname() '.json'];
%! pairfold.write_transform(path, fit.transform);
%! transform = pairfold.read_transform(path);
%! delete(path);
%! assert(pairfold.transform_points(transform, moving(7, :)), fixed(294, :), 1e-6);

%!test % orbits
%! start = table_in('picard/j2_ensemble_start.csv')(1:64, :);
%! expected = table_in('picard/j2_ensemble_end.csv')(1:64, :);
%! earth = pairfold.gravity(398600.4415, 6378.1363, 1.08262617385222e-3);
%! run = pairfold.propagate(earth, [0 58285], start, 'sample_times', [0 58285]);
%! assert(run.succeeded, true(64, 1));
%! assert(run.status{1}, 'finished');
%! assert(over_peak(run.states, expected) < 1e-9);
%! assert(over_peak(run.samples, permute(cat(3, start, expected), [1 3 2])) < 1e-9);
%! fall = pairfold.propagate(pairfold.gravity(1), [0 1], [1 0 0 0 0 0; 2 0 0 0 0 0], ...
%!     'event_radius', 0.5, 'max_crossings', 3);
%! assert(fall.crossing_times, [(0.5 + pi / 4) / sqrt(2), NaN, NaN; NaN(1, 3)], 1e-9);
%! fall = pairfold.propagate(pairfold.gravity(1), [0 1], [1 0 0 0 0 0; 2 0 0 0 0 0], ...
%!     'event_radius', 0.5, 'stop_at_event', true);
%! assert(fall.status, {'stopped'; 'finished'});

%!test % tractions and stress
%! [top, bottom] = pairfold.film_tractions( ...
%!     pairfold.read_network(stored('dislocation/film_segments.csv')), ...
%!     pairfold.read_network(stored('dislocation/film_virtual_segments.csv')), ...
%!     'size_x', 400, 'size_y', 300, 'half_thickness', 50, 'nx', 12, 'ny', 7, ...
%!     'mu', 1, 'nu', 0.305, 'core', 2);
%! expected = table_in('dislocation/film_tractions.csv');
%! assert(over_peak(reshape(cat(3, top, bottom), [], 6), expected(:, 3:8)) < 1e-11);
%! for row = table_in('dislocation/hard_cases.csv')(1:36, :)'
%!   stress = pairfold.segment_stress(row(10:12)', row(1:9)', 'mu', 1, 'nu', 0.3, 'core', 1);
%!   assert(over_peak(stress', row(13:18)) < 1e-12);
%! end

%!test % a free film, and forces
%! corners = [180 130 0; 220 130 0; 220 170 0; 180 170 0];
%! loop = [corners, circshift(corners, -1), repmat([0 0 1], 4, 1)];
%! medium = {'mu', 1, 'nu', 0.305, 'core', 2};
%! slab = {'size_x', 400, 'size_y', 300, 'half_thickness', 50};
%! film = pairfold.FreeFilm(slab{:}, medium{:}, 'nx', 64, 'ny', 48);
%! report = film.solve(loop, []);
%! face = film.stress_on_plane(50);
%! assert(max(face(:, :, 3)(:)) - min(face(:, :, 3)(:)) < 1e-4 * report.uncorrected_traction);
%! assert(over_peak(film.stress([200 150 50]), face(33, 25, :)(:)') < 1e-6);
%! added = film.forces('applied', [0 0 3 0 0 0]) - film.forces();
%! assert(added(1, :), [0 60 0 0 60 0], 1e-9);
%! assert(sum(reshape(pairfold.segment_forces(loop, medium{:})', 3, []), 2), zeros(3, 1), 1e-10);
%! [~, outside] = pairfold.cut_to_film([0 0 0 0 0 80 1 0 0], slab{:}, 'length', 500);
%! assert(outside, [0 0 50 0 0 550 1 0 0], 1e-12);

%!test % a scatterer under two plane waves, from int16 RF and from complex IQ
%! acquisition = struct('probe', pairfold.probe(32, 3e-4), 'samples', 900, ...
%!     'sampling_frequency', 4e7, 'centre_frequency', 5e6);
%! angles = cat(3, -0.1, 0.1);
%! acquisition.waves = [pairfold.wave('angle', -0.1), pairfold.wave('angle', 0.1)];
%! e = acquisition.probe.positions(:, 1)';
%! out = 1e-3 * sin(angles) + 1e-2 * cos(angles) + max(e) * abs(sin(angles));
%! t = (0:899)' / 4e7 - (out + hypot(1e-3 - e, 1e-2)) / 1540;
%! rf = int16(1000 * cos(2 * pi * 5e6 * t) .* exp(-(t / 3e-7).^2));
%! x = linspace(-2e-3, 2e-3, 21);
%! z = linspace(9e-3, 11e-3, 41);
%! image = pairfold.beamform(rf, acquisition, x, z);
%! assert(abs(image(21, 16)), single(64000), -0.05);
%! image = pairfold.beamform(rf, acquisition, x, z, 'interpolation', 'cubic');
%! decibels = pairfold.log_compress(image);
%! assert(decibels(21, 16), single(0), 1e-4);
%! iq = pairfold.demodulate(double(rf), 'sampling_frequency', 4e7, 'centre_frequency', 5e6);
%! frames = pairfold.beamform(single(cat(4, iq, 1i * iq)), acquisition, x, z, ...
%!     'interpolation', 'cubic');
%! assert(over_peak(frames, double(cat(3, image, 1i * image))) < 1e-4);

%!testif ; ~isempty(getenv('PAIRFOLD_CASES'))
%! [iq, acquisition] = pairfold.read_recording(public('beamforming', 'disk_frame0_iq.npy'), ...
%!     'parameters', public('beamforming', 'disk.json'));
%! image = pairfold.beamform(iq, acquisition, linspace(-12.5e-3, 12.5e-3, 251), ...
%!     linspace(10e-3, 35e-3, 251), 'f_number', 1, 'interpolation', 'linear');
%! % The file ends with its complex values, in C order.
%! file = fopen(public('beamforming', 'disk_iq_f1.npy'));
%! fseek(file, -16 * 251^2, 'eof');
%! expected = reshape([1 1i] * fread(file, [2 Inf], 'double'), 251, 251).';
%! fclose(file);
%! assert(over_peak(image, expected) < 1e-9);

%!test % large results, which are written in the interpreter's own memory
%! x = linspace(0, 1, 40000)';
%! first = pairfold.gaussian_sum(x, 0, [], 0.5);
%! spectrum = pairfold.delay_and_sum(single(1i), single(2), single(x));
%! fail('pairfold.gaussian_sum([x; NaN], 0, [], 0.5)', 'not finite');
%! [index, distance] = pairfold.nearest_neighbours(x, [-1; 5], 2);
%! assert(over_peak(first, exp(-2 * x.^2)) < 2e-14);
%! assert(over_peak(spectrum, 1i * exp(4i * pi * x)) < 1e-5);
%! assert(index, repmat([1 2], 40000, 1));
%! assert(over_peak(distance, [x + 1, 5 - x]) < 1e-14);

%!test % the Fourier sum of complex spectra
%! spectra = [1 + 2i, 3; -1i, 4 - 1i];
%! expected = sum(sum(spectra .* exp(2i * pi * [0.3; 0.7] * [0.2 0.9])));
%! assert(pairfold.delay_and_sum(spectra, [0.3 0.7], [0.2 0.9]), expected, 1e-13);

%!test % sums and neighbours
%! rand('state', 2);
%! x = rand(90, 3);
%! y = rand(70, 3);
%! w = rand(70, 1);
%! r = sqrt(sum((permute(x, [1 3 2]) - permute(y, [3 1 2])).^2, 3));
%! assert(pairfold.gaussian_sum(x, y, w, 0.5), exp(-2 * r.^2) * w, 1e-12);
%! assert(pairfold.laplace_sum(x, y, [], 0.5), sum(exp(-2 * r), 2), 1e-12);
%! plan = pairfold.FarFieldPlan();
%! assert(pairfold.coulomb_sum(x, y, w', 'tolerance', 1e-9, 'plan', plan), (1 ./ r) * w, 1e-9);
%! [indices, distances] = pairfold.nearest_neighbours(x, y, uint8(11));
%! [sorted, order] = sort(r, 2);
%! assert(indices, order(:, 1:11));
%! assert(distances, sorted(:, 1:11), 1e-14);
%! assert(pairfold.coulomb_sum(zeros(0, 3), y, w), zeros(0, 1));

%!test % tables
%! [values, names] = pairfold.read_table(stored('picard/j2_ensemble_start.csv'));
%! assert(values, table_in('picard/j2_ensemble_start.csv'));
%! assert(names', {'x', 'y', 'z', 'vx', 'vy', 'vz'});
%! assert(pairfold.read_spectrum(stored('kramers_kronig/lorentzian_90001.csv'), ...
%!     'columns', {'2', 'k'}), table_in('kramers_kronig/lorentzian_90001.csv')(:, 2:3));
%! assert(size(pairfold.read_point_cloud(stored('registration/estep_moving.csv'))), [101 3]);
