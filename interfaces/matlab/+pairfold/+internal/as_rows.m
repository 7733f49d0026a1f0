function spectra = as_rows(spectra)
%AS_ROWS The library takes a spectrum in each row.
  if ismatrix(spectra) && ~isrow(spectra) && isnumeric(spectra)
    spectra = spectra.';
  end
end
