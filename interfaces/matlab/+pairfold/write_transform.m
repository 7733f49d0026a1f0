function write_transform(path, transform)
%WRITE_TRANSFORM Writes a transform as JSON, whole or not at all.
  pairfold.internal.call('write_transform', 'path', path, 'transform', transform);
end
