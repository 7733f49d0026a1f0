function write_transform(path, transform)
%WRITE_TRANSFORM Writes the matrix to a .txt, .csv or .npy file, and JSON to any other.
  pairfold.internal.call('write_transform', 'path', path, ...
      'transform', pairfold.internal.as_transform(transform));
end
