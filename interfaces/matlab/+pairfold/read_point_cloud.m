function values = read_point_cloud(path)
%READ_POINT_CLOUD Reads N x D points from a .ply file or a table.
  results = pairfold.internal.call('read_point_cloud', 'path', path);
  values = results.values;
end
