% Runs the job of bindings.cpp that is named, and prints its result's total and its best time.

scattered = @(varargin) reshape(mod((1:prod([varargin{:}])).^2, 100003) / 100003, varargin{:});
switch argv(){1}
  case 'gaussian'
    points = scattered(4000, 3);
    run = @() pairfold.gaussian_sum(points, points, [], 0.3);
  case 'spectrum'
    x = (1:4000).^2;
    k = scattered(4000, 1);
    run = @() pairfold.kramers_kronig(x, k, 'unit', 'cm-1');
    warning('off', 'pairfold:uncertain');  % the spectrum is noise
  case 'registration'
    fixed = scattered(700, 3);
    moving = scattered(600, 3);
    run = @() getfield(pairfold.register_points(fixed, moving, 'classic', true, ...
        'max_iterations', 15, 'stop', 0), 'moved');
  case 'orbits'
    earth = pairfold.gravity(398600.4415, 6378.1363, 1.08262617385222e-3);
    start = [7000 0 0 0 6 4.5] + scattered(1024, 6) / 100;
    run = @() getfield(pairfold.propagate(earth, [0 58000], start), 'states');
  case 'stress'
    points = scattered(2000, 3);
    segments = scattered(1500, 9);
    run = @() pairfold.segment_stress(points, segments, 'mu', 1, 'nu', 0.3, 'core', 0.01);
  case 'images'
    values = scattered(400, 128, 16);
    data = single(values + 1i * (1 - values));
    [across, down] = meshgrid(1e-4 * (0:249) - 0.0125, 1e-4 * (0:249) + 0.01);
    acquisition = struct('probe', pairfold.probe(128, 3e-4), 'waves', pairfold.wave('angle', 0), ...
        'samples', 400, 'sampling_frequency', 6e6, 'centre_frequency', 5e6);
    plan = pairfold.BeamformingPlan(acquisition, [across(:), down(:)], 'f_number', 1.01, ...
        'interpolation', 'linear');
    run = @() plan.beamform(data);
end

result = run();
best = Inf;
all_runs = tic();
while toc(all_runs) < 1
  one_run = tic();
  result = run();
  best = min(best, toc(one_run));
end
printf('%.17g %.17g\n', sum(double(abs(result(:)))), best);
