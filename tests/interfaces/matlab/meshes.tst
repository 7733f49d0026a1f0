% Meshes, whose faces count from 1, and poses as matrices.

%!shared pose
%! pose = [0 -1 0 10; 1 0 0 20; 0 0 1 30; 0 0 0 1];

%!test % a mesh is moved and written with all that it has
%! mesh = struct('points', [eye(3); 0 0 0], 'faces', [1 2 3 NaN; 1 2 4 3], ...
%!     'normals', [eye(3); 1 0 0], 'colours', [eye(3); 1 1 1]);
%! mesh.properties = struct('name', 'intensity', 'type', 'uint8', 'values', (1:4)');
%! path = [tempname() '.ply'];
%! pairfold.write_mesh(path, pairfold.transform_mesh(pose, mesh));
%! moved = pairfold.read_mesh(path);
%! delete(path);
%! assert(moved.points, mesh.points * pose(1:3, 1:3)' + [10 20 30]);
%! assert(moved.normals, mesh.normals * pose(1:3, 1:3)');
%! assert({moved.faces, moved.colours, moved.properties}, {mesh.faces, mesh.colours, mesh.properties});

%!test % a pose as text, and holes
%! path = [tempname() '.txt'];
%! pairfold.write_transform(path, pose);
%! assert(load(path), pose);
%! transform = pairfold.read_transform(path);
%! delete(path);
%! assert(pairfold.transform_points(transform, [1 2 3; 4 NaN 6]), [8 21 33; NaN(1, 3)]);

%!test % a matrix as the start
%! moving = reshape(mod((1:90) .^ 2 * 0.618, 1), 30, 3);
%! fixed = pairfold.transform_points(pose, moving);
%! fit = pairfold.register_points(fixed, moving, 'start', pose, 'sigma2', 1e-4);
%! assert(fit.moved, fixed, 1e-6);

%!error <looks transposed> pairfold.transform_points(pose', [1 2 3])
%!error <numbered from 1 to 3> pairfold.transform_mesh(pose, struct('points', eye(3), 'faces', [0 1 2]))
