function results = gravity(varargin)
%GRAVITY A body's field: GRAVITY() is the Earth as a sphere, in km and s; GRAVITY(MU) a point mass;
%   GRAVITY(MU, RADIUS) a sphere; and GRAVITY(MU, RADIUS, [J2 J3 ...]) a body of revolution.
  narginchk(0, 3);
  names = {'mu', 'radius', 'j'};
  given = [names(1:nargin); reshape(varargin, 1, [])];
  results = pairfold.internal.call('gravity', given{:});
end
