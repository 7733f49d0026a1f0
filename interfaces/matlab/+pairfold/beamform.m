function image = beamform(data, acquisition, x, z, varargin)
%BEAMFORM An ultrasound image, as (z, x) or (z, x, frame), on the grid of the vectors X and Z.
%   See pairfold.BeamformingPlan for the other arguments. 'y' moves the plane of the image, and
%   several give a volume, (z, x, y). A 'result' of flow has no axis of frames.
%   pairfold.options('beamform') lists the options.
  [results, verdict] = pairfold.internal.call('beamform', 'data', data, ...
      'acquisition', acquisition, 'x', x, 'z', z, varargin{:});
  image = results.image;
  pairfold.internal.settle(verdict, image);
end
