function [x, z, sector] = image_grid(acquisition, varargin)
%IMAGE_GRID Chooses the axes of an ultrasound image from the probe, the waves and the record.
%   A convex array, or waves that fan out, also get SECTOR, a struct of ranges, angles and apex.
%   X and Z then lie around it. Otherwise it is []. 'ranges', 'angles' or 'apex' ask for a sector.
  results = pairfold.internal.call('image_grid', 'acquisition', acquisition, varargin{:});
  x = results.x;
  z = results.z;
  sector = [];
  if isfield(results, 'sector')
    sector = results.sector;
  end
end
