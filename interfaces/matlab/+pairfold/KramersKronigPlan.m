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
      [values, uncertainty] = pairfold.internal.transform_spectra( ...
          self.number, 'real_part', 'imaginary', imaginary, nargout > 1, varargin);
    end

    function [values, uncertainty] = imaginary_part(self, real, varargin)
      % k from n, or eps2 from eps1. Option: 'at_infinity'.
      [values, uncertainty] = pairfold.internal.transform_spectra( ...
          self.number, 'imaginary_part', 'real', real, nargout > 1, varargin);
    end

    function [values, uncertainty] = phase(self, reflectance, varargin)
      % The phase in radians of the reflection from a thick sample, at normal incidence.
      [values, uncertainty] = pairfold.internal.transform_spectra( ...
          self.number, 'phase', 'reflectance', reflectance, nargout > 1, varargin);
    end

    function [n, k] = refractive_index(self, reflectance, phase)
      % n and k from a reflectance and its phase.
      results = pairfold.internal.call('KramersKronigPlan/refractive_index', ...
          'handle', self.number, 'reflectance', pairfold.internal.as_rows(reflectance), ...
          'phase', pairfold.internal.as_rows(phase));
      n = pairfold.internal.shaped_like(reflectance, results.n);
      k = pairfold.internal.shaped_like(reflectance, results.k);
    end

    function k = extinction(self, kind, measured, thickness)
      % k of a film, from its 'absorbance' or 'transmittance' and its thickness in metres.
      results = pairfold.internal.call('KramersKronigPlan/extinction', ...
          'handle', self.number, 'kind', kind, 'measured', pairfold.internal.as_rows(measured), ...
          'thickness', thickness);
      k = pairfold.internal.shaped_like(measured, results.k);
    end
  end
end
