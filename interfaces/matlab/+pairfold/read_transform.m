function transform = read_transform(path)
%READ_TRANSFORM Reads what write_transform or the command line wrote.
  results = pairfold.internal.call('read_transform', 'path', path);
  transform = results.transform;
end
