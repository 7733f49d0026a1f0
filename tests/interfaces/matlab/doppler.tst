%!shared scan
%! scan = struct('probe', pairfold.probe(8, 3e-4), ...
%!     'waves', pairfold.wave('angle', 0), 'samples', 60, 'sampling_frequency', 8e6, ...
%!     'centre_frequency', 5e6, 'frame_rate', 4000);

%!test % a tone for each pixel of a grid, smoothed along both axes
%! turns = 0.01 * (1:7)' + 0.03 * (1:5);
%! image = exp(2i * pi * turns .* reshape(0:5, 1, 1, []));
%! flow = pairfold.doppler(image, scan, 'clutter_filter', 'none', 'smoothing', 3);
%! assert(flow.velocity(2:6, 2:4), 1540 * 4000 / (2 * 5e6) * turns(2:6, 2:4), 1e-12);
%! assert(flow.power, ones(7, 5), 1e-12);

%!test % a volume, and a map for each ensemble
%! iq = reshape(exp(1i * (1:60 * 8 * 8).^2), 60, 8, 8);
%! x = linspace(-1e-3, 1e-3, 5);
%! z = linspace(2e-3, 4e-3, 7);
%! power = pairfold.beamform(iq, scan, x, z, 'y', [0 5e-4 9e-4], 'result', 'power', ...
%!     'clutter_filter', 'none', 'ensemble', 4);
%! plane = pairfold.beamform(iq(:, :, 5:8), scan, x, z, 'y', 5e-4);
%! assert(size(power), [7 5 3 2]);
%! assert(power(:, :, 2, 2), mean(abs(plane).^2, 3), -1e-10);
