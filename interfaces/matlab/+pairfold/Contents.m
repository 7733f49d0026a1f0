% pairfold: fused sums over pairs, and five solvers that are built on them.
%
% Options are pairs of a name and a value. A call computes in single precision if all its data is
% single. Bad input raises an error with the identifier pairfold:input.
%
% Sums:            gaussian_sum, laplace_sum, coulomb_sum, nearest_neighbours, FarFieldPlan
% Kramers-Kronig:  kramers_kronig, KramersKronigPlan, read_spectrum
% Registration:    register_points, transform_points, cpd_estep, read_point_cloud,
%                  read_transform, write_transform
% Orbits:          propagate, gravity, read_gravity_field
% Dislocations:    segment_stress, segment_forces, film_tractions, cut_to_film, FreeFilm,
%                  read_network
% Ultrasound:      beamform, BeamformingPlan, probe, wave, demodulate, log_compress,
%                  delay_and_sum, read_recording
% Others:          read_table, build_info
