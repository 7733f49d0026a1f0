classdef KramersKronigPlan < handle
%KRAMERSKRONIGPLAN The Kramers-Kronig relations for spectra on the axis x.
%   A method takes a vector, or a spectrum in each column, and returns the same.
%   Options: 'unit' ('per_cm', 'um', 'nm', 'eV' or 'THz'), 'rule' ('linear' or 'corrected'),
%   'output_points', 'allow_fft' and 'tolerance'.
%   The three transforms take 'low_tail' and 'high_tail': 'taper', or a power of frequency. Their
%   second result is how far the unmeasured range could move the first.

  properties (Hidden, Transient, SetAccess = private)
    number
    cleanup
  end

  methods
    function self = KramersKronigPlan(x, varargin)
      [self.number, self.cleanup] = pairfold.internal.keep( ...
          'KramersKronigPlan', 'x', x, varargin{:});
    end

    function [values, uncertainty] = real_part(self, imaginary, varargin)
      % n from k, or eps1 from eps2. Options: 'at_infinity', or 'anchor' as [x n].
      [values, uncertainty] = transform(self, 'real_part', 'imaginary', imaginary, ...
          nargout > 1, varargin);
    end

    function [values, uncertainty] = imaginary_part(self, real, varargin)
      % k from n, or eps2 from eps1. Option: 'at_infinity'.
      [values, uncertainty] = transform(self, 'imaginary_part', 'real', real, ...
          nargout > 1, varargin);
    end

    function [values, uncertainty] = phase(self, reflectance, varargin)
      % The phase in radians of the reflection from a thick sample, at normal incidence.
      [values, uncertainty] = transform(self, 'phase', 'reflectance', reflectance, ...
          nargout > 1, varargin);
    end

    function [n, k] = refractive_index(self, reflectance, phase)
      % n and k from a reflectance and its phase.
      results = pairfold.internal.call('KramersKronigPlan/refractive_index', ...
          'handle', self.number, 'reflectance', as_rows(reflectance), ...
          'phase', as_rows(phase));
      n = shaped_like(reflectance, results.n);
      k = shaped_like(reflectance, results.k);
    end

    function k = extinction(self, kind, measured, thickness)
      % k of a film, from its 'absorbance' or 'transmittance' and its thickness in metres.
      results = pairfold.internal.call('KramersKronigPlan/extinction', ...
          'handle', self.number, 'kind', kind, 'measured', as_rows(measured), ...
          'thickness', thickness);
      k = shaped_like(measured, results.k);
    end
  end
end

function [values, uncertainty] = transform(plan, method, name, spectra, uncertain, options)
  results = pairfold.internal.call(['KramersKronigPlan/' method], 'handle', plan.number, ...
      name, as_rows(spectra), 'uncertainty', uncertain, options{:});
  values = shaped_like(spectra, results.values);
  uncertainty = [];
  if uncertain
    uncertainty = shaped_like(spectra, results.uncertainty);
  end
end

function spectra = as_rows(spectra)
  if ismatrix(spectra) && ~isrow(spectra) && isnumeric(spectra)
    spectra = spectra.';
  end
end

function values = shaped_like(spectra, values)
  if ~isrow(spectra)
    values = values.';
  end
end
