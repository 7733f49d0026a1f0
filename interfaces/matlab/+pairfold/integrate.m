function results = integrate(formula, interval, start, varargin)
%INTEGRATE Solves x' = f(t, x) or x'' = f(t, x, v) over [from to], with f as a formula.
%   START has a row for each member: x, and with the 'order' 2 then v. The fields of the struct
%   'parameters' are further variables for all members, and those of 'member_parameters' have a row
%   for each.
%
%     swing = pairfold.integrate('-g / L * sin(x)', [0 10], [1 0; 1 0], 'order', 2, ...
%         'parameters', struct('g', 9.81), 'member_parameters', struct('L', [1; 2]));
%
%   RESULTS has states at the end, status, succeeded, time, segments, iterations, and samples
%   (N x K x S) at sample_times. pairfold.options('integrate') lists the options.
  [results, verdict] = pairfold.internal.call('integrate', 'formula', formula, ...
      'interval', interval, 'start', start, varargin{:});
  results = pairfold.internal.with_status_names(results);
  pairfold.internal.settle(verdict, results);
end
