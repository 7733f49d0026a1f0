function moved = transform_mesh(transform, mesh)
%TRANSFORM_MESH Moves a mesh's points and turns its normals, by a transform or a 4 x 4 matrix.
  results = pairfold.internal.call('transform_mesh', ...
      'transform', pairfold.internal.as_transform(transform), 'mesh', mesh);
  moved = results.mesh;
end
