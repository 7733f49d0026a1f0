classdef KramersKronigPlan < handle
%KRAMERSKRONIGPLAN The Kramers-Kronig relations for spectra on the axis x.
%   A method takes a vector, or a spectrum in each column, and returns the same.
%   It needs the 'unit' of x. A transform's second result is how far the unmeasured range could
%   move the first.
%   pairfold.options('KramersKronigPlan') lists the options, as 'KramersKronigPlan.phase' does a
%   method's.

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
      % n from k, or eps1 from eps2.
      [values, uncertainty] = pairfold.internal.transform_spectra( ...
          self.number, 'real_part', 'imaginary', imaginary, nargout > 1, varargin);
    end

    function [values, uncertainty] = imaginary_part(self, real, varargin)
      % k from n, or eps2 from eps1.
      [values, uncertainty] = pairfold.internal.transform_spectra( ...
          self.number, 'imaginary_part', 'real', real, nargout > 1, varargin);
    end

    function [values, uncertainty] = phase(self, reflectance, varargin)
      % The phase in radians of the reflection from a thick sample, at normal incidence.
      [values, uncertainty] = pairfold.internal.transform_spectra( ...
          self.number, 'phase', 'reflectance', reflectance, nargout > 1, varargin);
    end

    function [n, k] = refractive_index(self, reflectance, phase, varargin)
      % n and k from a reflectance and its phase.
      [results, verdict] = pairfold.internal.call('KramersKronigPlan/refractive_index', ...
          'handle', self.number, 'reflectance', pairfold.internal.as_rows(reflectance), ...
          'phase', pairfold.internal.as_rows(phase), varargin{:});
      n = pairfold.internal.shaped_like(reflectance, results.n);
      k = pairfold.internal.shaped_like(reflectance, results.k);
      pairfold.internal.settle(verdict, n, k);
    end

    function k = extinction(self, kind, measured, thickness, varargin)
      % k with no reflection, from an 'absorbance' or a 'transmittance' over a path in metres.
      results = pairfold.internal.call('KramersKronigPlan/extinction', ...
          'handle', self.number, 'kind', kind, 'measured', pairfold.internal.as_rows(measured), ...
          'thickness', thickness, varargin{:});
      k = pairfold.internal.shaped_like(measured, results.k);
    end

    function results = invert(self, kind, measured, varargin)
      % n and k of a film on a 'substrate', of a sample on a 'crystal', or else of a mirror, from
      % its 'absorbance', 'transmittance' or 'reflectance'. See pairfold.optical_constants.
      [results, verdict] = pairfold.internal.call('KramersKronigPlan/invert', ...
          'handle', self.number, 'kind', kind, 'measured', pairfold.internal.as_rows(measured), ...
          varargin{:});
      for name = setdiff(fieldnames(results)', {'converged', 'iterations', 'thickness'})
        results.(name{1}) = pairfold.internal.shaped_like(measured, results.(name{1}));
      end
      pairfold.internal.settle(verdict, results);
    end
  end
end
