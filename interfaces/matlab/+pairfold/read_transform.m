function transform = read_transform(path)
%READ_TRANSFORM Reads pairfold's JSON, or a 4 x 4 matrix (3 x 3 in 2-D).
  results = pairfold.internal.call('read_transform', 'path', path);
  transform = results.transform;
end
