function settle(verdict, varargin)
%SETTLE Warns of a verdict's doubts. At a failure, it keeps a call's outputs and raises an error.
  if isempty(verdict)
    return
  end
  for k = 1:numel(verdict.doubts)
    warning('pairfold:uncertain', '%s', verdict.doubts{k});
  end
  if ~isempty(verdict.failures)
    pairfold.internal.kept_outputs(varargin);
    error('pairfold:wrong', '%s; pairfold.partial_result has what was found', verdict.failures{1});
  end
end
