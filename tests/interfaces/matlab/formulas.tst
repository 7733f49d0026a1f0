% pairfold.reduce against Octave's own arithmetic on the matrix of pairs.

%!shared X, Y, B, D2, targets, sources
%! rand('seed', 1);
%! X = rand(40, 3); Y = rand(70, 3); B = rand(70, 2);
%! D2 = sum((permute(X, [1 3 2]) - permute(Y, [3 1 2])).^2, 3);
%! targets = struct('x', X); sources = struct('y', Y, 'b', B);

%!test % a matrix of weights, a parameter, and either axis
%! found = pairfold.reduce('exp(-sum((x - y).^2) / s^2) .* b', targets, sources, struct('s', 0.5));
%! assert(found, exp(-4 * D2) * B, 1e-12);
%! assert(pairfold.reduce('sqdist(x, y) * b(2)', targets, sources, 'over', 'i'), ...
%!        sum(D2)' .* B(:, 2), 1e-12);

%!test % indices count from 1
%! [values, indices] = pairfold.reduce('sqdist(x, y)', targets, sources, ...
%!     'reduction', 'k_smallest', 'k', 4);
%! [sorted, order] = sort(D2, 2);
%! assert(values, sorted(:, 1:4), 1e-14);
%! assert(double(indices), order(:, 1:4));
%! assert(pairfold.reduce('(i == j) * j', targets, sources), (1:40)');

%!test % complex and single numbers, and integers
%! q = single(B(:, 1) + 1i * B(:, 2));
%! found = pairfold.reduce('exp(2i * norm(x - y)) * q', struct('x', single(X)), ...
%!     struct('y', single(Y), 'q', q));
%! assert(class(found), 'single');
%! assert(found, single(exp(2i * sqrt(D2)) * double(q)), 1e-4);
%! assert(pairfold.reduce('x / y', struct('x', int32([1; 2])), struct('y', uint8(4))), [0.25; 0.5]);

%!test % pages are the problems of a batch
%! found = pairfold.reduce('dot(x, y)', struct('x', cat(3, X, 2 * X)), sources);
%! assert(found, cat(3, X * sum(Y)', 2 * X * sum(Y)'), 1e-11);

%!test % a gradient, and a log of sums that would underflow
%! K = exp(-D2);
%! assert(pairfold.reduce('grad(exp(-sqdist(x, y)), x)', targets, sources), ...
%!        -2 * (sum(K, 2) .* X - K * Y), 1e-12);
%! assert(pairfold.reduce('-1e9 * sqdist(x, y)', targets, sources, 'reduction', 'logsumexp'), ...
%!        -1e9 * min(D2, [], 2), -1e-12);

%!error <character 13 .* norm\(x - y\)  ... b> pairfold.reduce('norm(x - y) b', targets, sources)
%!error <b has 69 rows> pairfold.reduce('y(1) * b', targets, struct('y', Y, 'b', B(2:end, :)))
