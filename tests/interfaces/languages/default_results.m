% Runs every job with no options, on the inputs in the current folder, and writes each result as
% octave_NAME.txt.

warning('off', 'pairfold:uncertain');
given = pairfold.read_table('spectrum.csv');
found.n_from_k = pairfold.kramers_kronig(given(:, 1), given(:, 2), 'unit', 'nm');
[values, ~, stated] = pairfold.read_spectrum('spectrum.csv', 'columns', {'1', 'n'});
found.k_from_n = getfield(pairfold.optical_constants(values, stated), 'k');
[values, ~, stated] = pairfold.read_spectrum('spectrum.csv', 'columns', {'1', 'A'});
found.n_from_absorbance = getfield(pairfold.optical_constants(values, stated, 'thickness', 1e-7, ...
    'reflection', false), 'n');
found.k_by_atr = getfield(pairfold.optical_constants(values, stated, 'crystal', 'diamond', ...
    'at_infinity', 1), 'k');
plan = pairfold.KramersKronigPlan(given(:, 1), 'unit', 'nm');
found.n_from_reflectance = plan.refractive_index(given(:, 5), plan.phase(given(:, 5)));
found.k_of_film = getfield(plan.invert('absorbance', given(:, 4), 'thickness', 1e-7, ...
    'substrate', 1.2, 'at_infinity', 1), 'k');
found.n_at_an_angle = getfield(plan.invert('reflectance', given(:, 5), 'angle', 10), 'n');

fixed = pairfold.read_point_cloud('fixed.csv');
moving = pairfold.read_point_cloud('moving.csv');
fit = pairfold.register_points(fixed, moving);
found.registration = fit.moved;
found.transform = pairfold.transform_points(fit.transform, fixed);
[~, ~, found.estep] = pairfold.cpd_estep(fixed, moving, 0.1);
found.formula = pairfold.reduce('exp(-norm(x - y)) * y', struct('x', moving), struct('y', fixed));
found.gaussian = pairfold.gaussian_sum(moving, fixed, [], 0.3);
found.laplace = pairfold.laplace_sum(moving, fixed, [], 0.3);
found.coulomb = pairfold.coulomb_sum(moving, fixed, []);
[~, found.neighbours] = pairfold.nearest_neighbours(moving, fixed, 1);

earth = pairfold.gravity();
start = pairfold.read_states('states.csv', earth.mu);
found.orbits = getfield(pairfold.propagate(earth, [0 3000], start), 'states');
field = pairfold.read_gravity_field('field.gfc');
found.orbits_in_field = getfield(pairfold.propagate(field, [0 3000], start), 'states');
found.equation = getfield(pairfold.integrate('sin(t) - x', [0 2], start, 'order', 1), 'states');

loop = pairfold.read_network('loop.csv');
points = pairfold.read_table('points.csv');
medium = {'mu', 1, 'nu', 0.3, 'core', 2};
periods = {'size_x', 400, 'size_y', 300};
slab = [medium, periods, {'half_thickness', 50, 'nx', 32, 'ny', 24}];
found.stress = pairfold.segment_stress(points, loop, medium{:});
found.periodic_stress = pairfold.segment_stress(points, loop, medium{:}, periods{:});
found.forces = pairfold.segment_forces(loop, medium{:});
[~, ~, ~, ~, ~, links] = pairfold.read_network('loop.csv');
found.node_forces = pairfold.node_forces(found.forces, links);
found.traction = pairfold.film_tractions(loop, [], slab{:});
film = pairfold.FreeFilm(slab{:});
film.solve(loop, []);
found.film_stress = film.stress(points);
found.film_plane = film.stress_on_plane(30);
found.film_forces = film.forces();
found.cut = pairfold.cut_to_film(loop, periods{:}, 'half_thickness', 5);

[rf, scan] = pairfold.read_recording('rf.npy', 'parameters', 'scan.json');
found.image = pairfold.beamform(rf, scan, linspace(-2e-3, 2e-3, 9), linspace(9e-3, 11e-3, 11));
found.decibels = pairfold.log_compress(found.image);
found.iq = pairfold.demodulate(rf, 'sampling_frequency', 2e7, 'centre_frequency', 5e6);
flow = pairfold.doppler(found.iq, scan);
found.power = flow.power;
found.fourier_sum = pairfold.delay_and_sum(found.iq, rf(:, 1), rf(1:3, :));

for name = fieldnames(found)'
  values = permute(found.(name{1}), [3 2 1])(:);
  if iscomplex(values)
    values = [real(values); imag(values)];
  end
  dlmwrite(['octave_' name{1} '.txt'], values, 'precision', 17);
end
