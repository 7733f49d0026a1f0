% pairfold: fused sums over pairs, and five solvers that are built on them.
%
% Options are pairs of a name and a value, and pairfold.options(NAME) lists a call's. Bad input
% raises the error pairfold:input. A result that is known to be wrong raises pairfold:wrong, and
% an uncertain one gives the warning pairfold:uncertain.
%
% Sums:            reduce, gaussian_sum, laplace_sum, coulomb_sum, nearest_neighbours,
%                  FarFieldPlan
% Kramers-Kronig:  optical_constants, kramers_kronig, KramersKronigPlan, read_spectrum
% Registration:    register_points, transform_points, cpd_estep, read_point_cloud,
%                  read_transform, write_transform, read_mesh, transform_mesh, write_mesh
% Orbits:          propagate, gravity, read_gravity_field, read_states, read_oem, write_oem,
%                  integrate
% Dislocations:    segment_stress, segment_forces, film_tractions, cut_to_film, FreeFilm,
%                  node_forces, read_network
% Ultrasound:      beamform, BeamformingPlan, probe, wave, doppler, demodulate, log_compress,
%                  delay_and_sum, read_recording,
%                  image_grid, sector_pixels, scan_convert
% Others:          options, partial_result, read_table, build_info
