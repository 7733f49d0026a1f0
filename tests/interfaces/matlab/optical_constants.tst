%!shared x, index, absorbance
%! x = linspace(500, 4000, 701)';
%! index = sqrt(2.25 + 8e4 ./ (1730^2 - x.^2 - 60i * x));
%! r = (index - 1) ./ (index + 1);
%! passage = exp(2i * pi * index * 6e-4 .* x);
%! absorbance = -2 * log10(abs((1 - r.^2) .* passage ./ (1 - (r .* passage).^2)));

%!test % a free-standing film gives its thickness
%! found = pairfold.optical_constants([x, absorbance], [], 'unit', 'cm-1', 'quantity', ...
%!     'absorbance', 'thickness', 'fit', 'substrate', 'none', 'at_infinity', 1.5);
%! assert(found.thickness, 6e-6, 3e-9);
%! assert(found.n + 1i * found.k, index, 1e-3);
%! assert(found.predicted + found.residual, absorbance, 1e-12);

%!test % a plan takes a spectrum in each column, and a substrate for each x
%! plan = pairfold.KramersKronigPlan(x, 'unit', 'cm-1');
%! found = plan.invert('absorbance', [absorbance, absorbance], 'thickness', 6e-6, ...
%!     'substrate', ones(size(x)), 'at_infinity', 1.5);
%! assert(found.k, imag([index, index]), 1e-3);
%! assert(numel(found.converged) == 2 && all(found.converged));

%!error id=pairfold:wrong
%! pairfold.optical_constants([x, absorbance], [], 'unit', 'cm-1', 'quantity', 'absorbance', ...
%!     'thickness', 6e-6, 'substrate', 'none', 'at_infinity', 1.5, 'max_iterations', 1);
