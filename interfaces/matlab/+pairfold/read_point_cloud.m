function values = read_point_cloud(path)
%READ_POINT_CLOUD Reads N x D points from any file that read_mesh reads. Holes are NaN.
  results = pairfold.internal.call('read_point_cloud', 'path', path);
  values = results.values;
end
