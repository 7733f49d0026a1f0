function [data, acquisition, notes] = read_recording(path, varargin)
%READ_RECORDING Reads a MUST-style .mat file, or a .npy file with 'parameters', a JSON file.
%   Option: 'variable', the name of the data in a .mat file.
  results = pairfold.internal.call('read_recording', 'path', path, varargin{:});
  data = results.data;
  acquisition = results.acquisition;
  notes = results.notes;
end
