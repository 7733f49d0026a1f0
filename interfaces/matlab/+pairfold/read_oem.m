function objects = read_oem(path)
%READ_OEM Reads every object of a CCSDS OEM, as a struct array.
%   Each has its id, name and epoch, K x 6 states in the GCRF at times in seconds after the epoch,
%   and covariances (M x 6 x 6) at covariance_times. To start a run from one, use read_states.
  results = pairfold.internal.call('read_oem', 'path', path);
  objects = results.objects;
end
