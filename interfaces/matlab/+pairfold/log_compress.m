function decibels = log_compress(image, varargin)
%LOG_COMPRESS The envelope of (z, x, frame) in decibels, from -dynamic_range to 0.
%   pairfold.options('log_compress') lists the options.
  results = pairfold.internal.call('log_compress', ...
      'image', reshape(image, [], size(image, 3)), varargin{:});
  decibels = reshape(results.decibels, size(image));
end
