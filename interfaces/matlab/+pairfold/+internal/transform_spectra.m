function [values, uncertainty] = transform_spectra(handle, method, name, spectra, uncertain, options)
%TRANSFORM_SPECTRA One of the three transforms of a plan, with results shaped like the spectra.
  if uncertain
    options = [{'uncertainty', true}, options];
  end
  [results, verdict] = pairfold.internal.call(['KramersKronigPlan/' method], 'handle', handle, ...
      name, pairfold.internal.as_rows(spectra), options{:});
  values = pairfold.internal.shaped_like(spectra, results.values);
  uncertainty = [];
  if uncertain
    uncertainty = pairfold.internal.shaped_like(spectra, results.uncertainty);
  end
  pairfold.internal.settle(verdict, values, uncertainty);
end
