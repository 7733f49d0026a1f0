function results = call(operation, varargin)
%CALL Runs an operation of the library on pairs of names and values. [] leaves a value out.
  if mod(numel(varargin), 2) ~= 0
    error('pairfold:input', 'pairfold: options come in pairs of a name and a value');
  end
  given = struct();
  for k = 1:2:numel(varargin)
    name = plain(varargin{k});
    if ~ischar(name) || ~isvarname(name) || isfield(given, name)
      error('pairfold:input', 'pairfold: each option needs a name, and may be given once');
    end
    given.(name) = plain(varargin{k + 1});
  end
  results = pairfold_gateway(operation, given);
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
