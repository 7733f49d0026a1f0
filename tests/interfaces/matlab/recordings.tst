%!test % frames and elements count from 1
%! RF = reshape(int16(1:50 * 4 * 2 * 5), 50, 4, 2, 5);
%! param = struct('fs', 2e7, 'fc', 5e6, 'c', 1540, 'pitch', 3e-4, 'Nelements', 6, 'PRF', 4000, ...
%!     'tx_angles', [0 0.1], 'time_origin', 'centre', 'rx_elements', [0 1 2 3; 2 3 NaN 5]);
%! path = [tempname() '.mat'];
%! save('-v7', path, 'RF', 'param');
%! remove = onCleanup(@() delete(path));
%! assert(pairfold.read_recording(path), double(RF));
%! [part, scan, ~, total] = pairfold.read_recording(path, 'frames', [4 9], 'as_stored', true);
%! assert(part, RF(:, :, :, 4:5));
%! assert([total, scan.frame_rate], [5 2000]);
%! assert(scan.waves(2).receivers, [3; 4; 0; 6]);
%! assert(scan.waves(2).delay, -2.5 * 3e-4 * sin(0.1) / 1540, 1e-18);
%! fail('pairfold.read_recording(path, ''frames'', [0 1])', 'counted from 1');

%!test % a sector's pixels reshape to (range, angle)
%! scan = struct('probe', pairfold.probe(32, 3e-4, 'radius', 0.02), 'waves', pairfold.wave('angle', 0), ...
%!     'samples', 200, 'sampling_frequency', 1e7, 'centre_frequency', 2.5e6);
%! [x, z, sector] = pairfold.image_grid(scan);
%! assert(sector.apex', [0, -0.02 * cos(15.5 * 3e-4 / 0.02)], 1e-4);
%! pixels = pairfold.sector_pixels(sector);
%! depths = pairfold.scan_convert(reshape(pixels(:, 2), numel(sector.ranges), []), sector, x, z, ...
%!     'fill', NaN);
%! inside = ~isnan(depths);
%! expected = repmat(z, 1, numel(x));
%! assert(mean(inside(:)) > 0.5);
%! assert(depths(inside), expected(inside), 1e-5);
