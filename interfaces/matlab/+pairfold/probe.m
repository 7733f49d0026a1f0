function results = probe(elements, pitch, varargin)
%PROBE A linear array along x, or with 'radius' a convex one. Lengths are in metres.
%   'element_width' is the pitch unless it is given.
%   Any struct of E x 3 positions, and perhaps normals, is a probe too.
  results = pairfold.internal.call('probe', 'elements', elements, 'pitch', pitch, ...
      varargin{:});
end
