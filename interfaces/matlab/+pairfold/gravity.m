function results = gravity(mu, radius, j)
%GRAVITY A point mass, GRAVITY(MU), or a body of revolution, GRAVITY(MU, RADIUS, [J2 J3 ...]).
  if nargin == 1
    radius = [];
    j = [];
  end
  results = pairfold.internal.call('gravity', 'mu', mu, 'radius', radius, 'j', j);
end
