classdef FreeFilm < handle
%FREEFILM A film with free faces that repeats in x and y.
%   It needs 'size_x', 'size_y', 'half_thickness', 'nx', 'ny', 'mu', 'nu' and 'core'.
%   pairfold.options('FreeFilm') lists the options, as 'FreeFilm.solve' does a method's.

  properties (Hidden, Transient, SetAccess = private)
    number
    cleanup
  end

  methods
    function self = FreeFilm(varargin)
      [self.number, self.cleanup] = pairfold.internal.keep( ...
          'FreeFilm', varargin{:});
    end

    function results = solve(self, segments, virtual_segments, varargin)
      % Finds the image stress, and reports how free the faces are.
      [results, verdict] = pairfold.internal.call('FreeFilm/solve', 'handle', self.number, ...
          'segments', segments, 'virtual_segments', virtual_segments, varargin{:});
      results.least_resolved = results.least_resolved + 1;
      pairfold.internal.settle(verdict, results);
    end

    function stress = stress(self, points, varargin)
      % N x 6 at N x 3 points.
      results = pairfold.internal.call('FreeFilm/stress', 'handle', self.number, ...
          'points', points, varargin{:});
      stress = results.stress;
    end

    function stress = stress_on_plane(self, z, varargin)
      % nx x ny x 6 at the grid's nodes, moved to the height z.
      results = pairfold.internal.call('FreeFilm/stress_on_plane', 'handle', self.number, ...
          'z', z, varargin{:});
      stress = results.stress;
    end

    function forces = forces(self, varargin)
      % M x 6, as pairfold.segment_forces, with the image stress.
      results = pairfold.internal.call('FreeFilm/forces', 'handle', self.number, ...
          varargin{:});
      forces = results.forces;
    end
  end
end
