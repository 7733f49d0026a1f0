% Equations as formulas, against their closed forms.

%!test % a row or a column gives each member its parameter
%! for w = {[1 2 3], [1; 2; 3]}
%!   run = pairfold.integrate('-a * w^2 * x', [0 2], repmat([1 0], 3, 1), 'order', 2, ...
%!       'parameters', struct('a', 4), 'member_parameters', struct('w', w), 'sample_interval', 1);
%!   assert(run.samples(:, :, 1), cos(2 * [1; 2; 3] * [0 1 2]), 1e-11);
%!   assert(run.status, repmat({'finished'}, 3, 1));
%! end

%!test % components count from 1, and a matrix has its rows in order
%! run = pairfold.integrate('matvec(A, x) + [0, 0 * x(2)]', [0 3], [0 1], 'order', 1, ...
%!     'parameters', struct('A', [0 2; 0 0]));
%! assert(run.states, [6 1], 1e-12);

%!error id=pairfold:wrong pairfold.integrate('x^2', [0 2], 1, 'order', 1)
%!error <order is required> pairfold.integrate('x', [0 2], 1)
