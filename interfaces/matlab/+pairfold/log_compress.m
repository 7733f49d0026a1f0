function decibels = log_compress(image, varargin)
%LOG_COMPRESS The envelope of (z, x, frame) in decibels, from -dynamic_range to 0.
%   Options: 'dynamic_range' (60) and 'reference', without which 0 dB is each frame's peak.
  results = pairfold.internal.call('log_compress', ...
      'image', reshape(image, [], size(image, 3)), varargin{:});
  decibels = reshape(results.decibels, size(image));
end
