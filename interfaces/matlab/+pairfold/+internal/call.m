function [results, verdict] = call(operation, varargin)
%CALL Runs an operation of the library on pairs of names and values. [] leaves a value out.
%   A caller that takes VERDICT passes it to settle, with the outputs that it has made of RESULTS.
  if mod(numel(varargin), 2) ~= 0
    error('pairfold:input', 'pairfold: options come in pairs of a name and a value');
  end
  % Whole-array steps, since a loop over the pairs would cost more than a small call.
  usual = cellfun('isclass', varargin, 'double') | cellfun('isclass', varargin, 'char');
  for k = find(~usual)
    varargin{k} = plain(varargin{k});
  end
  try
    given = cell2struct(varargin(2:2:end), varargin(1:2:end), 2);
  catch
    given = struct();
  end
  if 2 * numel(struct2cell(given)) ~= numel(varargin)
    error('pairfold:input', 'pairfold: each option needs a name, and may be given once');
  end
  results = pairfold_gateway(operation, given);
  verdict = [];
  if isfield(results, 'verdict')
    verdict = results.verdict;
    results = rmfield(results, 'verdict');
    if nargout < 2
      pairfold.internal.settle(verdict, results);
    end
  end
end

function value = plain(value)
  if isa(value, 'pairfold.FarFieldPlan')
    value = value.number;
  elseif isstring(value) && isscalar(value)
    value = char(value);
  elseif isstring(value)
    value = cellstr(value);
  elseif isinteger(value) && ~isa(value, 'int16')
    value = double(value);
  elseif isobject(value) || isa(value, 'function_handle')
    error('pairfold:input', 'pairfold: cannot take a %s', class(value));
  end
end
