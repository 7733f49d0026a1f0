function results = read_gravity_field(path, rotation_rate, varargin)
%READ_GRAVITY_FIELD Reads an ICGEM .gfc file, in km and s.
%   The Earth turns at 7.292115e-5 radians a second. Option: 'degree'.
  results = pairfold.internal.call('read_gravity_field', 'path', path, ...
      'rotation_rate', rotation_rate, varargin{:});
end
