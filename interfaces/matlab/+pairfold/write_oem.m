function write_oem(path, results)
%WRITE_OEM Writes the samples of a run with an epoch as a CCSDS OEM, or its end if it has none.
%   RESULTS come from propagate. A message holds one object, so several members need a {} in the
%   name, which becomes each one's number.
  if ~isstruct(results) || ~isscalar(results)
    error('pairfold:input', 'pairfold.write_oem: results must be the struct that propagate gives');
  end
  names = {'epoch', 'ids', 'names', 'time', 'states', 'covariances', 'burn_times', ...
           'sample_times', 'samples', 'sample_covariances'};
  names = names(isfield(results, names));
  given = [names; cellfun(@(name) results.(name), names, 'UniformOutput', false)];
  pairfold.internal.call('write_oem', 'path', path, given{:});
end
