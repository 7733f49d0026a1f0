function outputs = kept_outputs(replacement)
%KEPT_OUTPUTS Those of the last call whose result was wrong. An error can carry none in Octave.
  persistent kept
  if nargin > 0
    kept = replacement;
  end
  outputs = kept;
end
