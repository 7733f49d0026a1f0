function values = shaped_like(spectra, values)
%SHAPED_LIKE Undoes as_rows for a result.
  if ~isrow(spectra)
    values = values.';
  end
end
