function pixels = sector_pixels(sector)
%SECTOR_PIXELS Rows (x, z) for a BeamformingPlan, whose image then reshapes to (range, angle).
%   SECTOR is a struct of ranges, of angles from +z towards +x, and perhaps of an apex [x z].
  results = pairfold.internal.call('sector_pixels', 'sector', sector);
  pixels = results.pixels;
end
