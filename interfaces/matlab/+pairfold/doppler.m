function flow = doppler(image, acquisition, varargin)
%DOPPLER The flow in complex images, such as (z, x, frame), over their last axis.
%   FLOW has the field power, and if ACQUISITION has a frame_rate also velocity, in m/s towards the
%   probe. With 'ensemble', they have a last axis that counts the ensembles.
%   pairfold.options('doppler') lists the options.
  flow = pairfold.internal.call('doppler', 'image', image, 'acquisition', acquisition, ...
      varargin{:});
end
