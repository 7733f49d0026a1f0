function image = scan_convert(image, sector, x, z, varargin)
%SCAN_CONVERT (z, x, ...) from a real image as (range, angle, ...), by linear interpolation.
%   'fill' is the value outside the sector, 0 unless it is given.
  results = pairfold.internal.call('scan_convert', 'image', image, 'sector', sector, ...
      'x', x, 'z', z, varargin{:});
  image = results.image;
end
