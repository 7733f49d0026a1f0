function results = wave(varargin)
%WAVE One transmitted wave. Join several as [first, second].
%   WAVE('angle', A) is plane, at A radians from +z towards +x.
%   WAVE('source', [x y z]) diverges.
%   WAVE('focus', [x y z], 'origin', [x y z], 'aperture', W) is focused.
%   WAVE('delays', D) has the time at which each element fires, or NaN.
%   WAVE('times', T) has the time at which it reaches each pixel.
  results = pairfold.internal.call('wave', varargin{:});
end
