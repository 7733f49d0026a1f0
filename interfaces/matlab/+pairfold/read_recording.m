function [data, acquisition, notes, frames_in_file] = read_recording(path, varargin)
%READ_RECORDING Reads a file of PICMUS, UFF, zea, pybf, Verasonics or MUST, or a plain array.
%   'parameters' is a JSON file that adds to what the file says, and 'variable' names the data.
%   'frames', [FIRST LAST] reads only those, counted from 1, as far as the file has them.
%   DATA is double, or with 'as_stored', true the file's own int16 or single.
  results = pairfold.internal.call('read_recording', 'path', path, varargin{:});
  data = results.data;
  acquisition = results.acquisition;
  notes = results.notes;
  frames_in_file = results.frames_in_file;
end
