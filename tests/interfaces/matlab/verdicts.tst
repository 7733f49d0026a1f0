% A result that is not sound gives a warning or an error, and is never lost.

%!shared earth, circling, falling
%! earth = pairfold.gravity();
%! circling = [7000 0 0 0 7.5 0];
%! falling = [7000 0 0 0 4 0];

%!warning id=pairfold:uncertain pairfold.propagate(earth, [0 3000], [circling; falling]);
%!warning <row 2 of start.*hits the surface> pairfold.propagate(earth, [0 3000], [circling; falling]);
%!error id=pairfold:wrong pairfold.propagate(earth, [0 3000], falling)

%!test
%! fail('pairfold.propagate(earth, [0 3000], falling)', 'partial_result');
%! run = pairfold.partial_result();
%! assert(run.status, {'impact'});
%! assert(norm(run.states(1:3)), 6378.1363, 1e-8);

%!test % single states are exact inputs
%! run = pairfold.propagate(earth, [0 86400], single(circling));
%! assert(run, pairfold.propagate(earth, [0 86400], circling));

%!error <has no unit> pairfold.kramers_kronig(1:3, [0 0 0])
%!error id=pairfold:wrong pairfold.kramers_kronig(1:5, [0 -1 -2 -1 0], 'unit', 'eV')
%!error <beta has an effect only> pairfold.register_points(rand(9, 2), rand(9, 2), 'beta', 1)

%!test
%! described = pairfold.options('propagate');
%! assert(any(strcmp({described.name}, 'surface_radius')));

%!test % a periodic cell is not dropped
%! path = fullfile(getenv('PAIRFOLD_GENERATED_CASES'), 'dislocation', 'screw_line.data');
%! fail('pairfold.read_network(path)', 'fourth output');
%! [segments, ~, ~, cell, nodes, links] = pairfold.read_network(path);
%! given = {'cell', cell, 'mu', 1, 'nu', 0.3, 'core', 1, 'applied', [0 0 0 0 0 2]};
%! forces = pairfold.segment_forces(segments, given{:});
%! assert(nodes(links(:, 1), :), segments(:, 1:3));
%! assert(pairfold.node_forces(forces, links), repmat([0 -1 0], 4, 1), 1e-8);
%! assert(pairfold.segment_forces(segments, given{:}, 'subset', 4), forces(4, :), 1e-8);
