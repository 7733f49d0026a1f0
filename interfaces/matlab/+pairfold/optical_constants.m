function results = optical_constants(values, stated, varargin)
%OPTICAL_CONSTANTS Does what the command kk does, on columns of x and of each spectrum.
%   STATED is the third output of pairfold.read_spectrum, or []. RESULTS has those of n, k, eps1,
%   eps2, phase and uncertainty that apply. An iteration adds predicted, residual and any baseline,
%   and for each spectrum converged, iterations and any fitted thickness, in metres.
%   pairfold.options('optical_constants') lists the options.
  if ~isnumeric(values) || ~ismatrix(values) || size(values, 2) < 2
    error('pairfold:input', 'pairfold.optical_constants: values needs columns of x and of spectra');
  end
  [results, verdict] = pairfold.internal.call('optical_constants', 'x', values(:, 1), ...
      'values', values(:, 2:end), 'stated', stated, varargin{:});
  results = rmfield(results, {'sought', 'axis_label'});
  pairfold.internal.settle(verdict, results);
end
