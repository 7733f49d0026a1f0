function results = read_gravity_field(path, rotation_rate, varargin)
%READ_GRAVITY_FIELD Reads an ICGEM .gfc file or GMAT's .cof, in km and s.
%   ROTATION_RATE, in radians a second, may be left out for the Earth.
%   A field that changes with time is taken at the date 'epoch'.
%   pairfold.options('read_gravity_field') lists the options.
  if nargin < 2
    rotation_rate = [];
  end
  results = pairfold.internal.call('read_gravity_field', 'path', path, ...
      'rotation_rate', rotation_rate, varargin{:});
end
