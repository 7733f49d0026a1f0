function sums = node_forces(forces, links, varargin)
%NODE_FORCES K x 3 sums of M x 6 forces over the ends that meet at each node.
%   LINKS is M x 2: the nodes at each segment's start and end, from 1, as from read_network.
%   pairfold.options('node_forces') lists the options.
  results = pairfold.internal.call('node_forces', 'forces', forces, 'links', links, varargin{:});
  sums = results.sums;
end
