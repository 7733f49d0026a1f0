function varargout = partial_result()
%PARTIAL_RESULT The outputs of the last call that raised the error pairfold:wrong.
  varargout = pairfold.internal.kept_outputs();
  if isempty(varargout)
    error('pairfold:input', 'pairfold.partial_result: no call has given a wrong result');
  end
end
