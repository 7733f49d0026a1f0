function [inside, virtual_segments] = cut_to_film(segments, varargin)
%CUT_TO_FILM Cuts segments at a film's faces, and continues them with virtual ones.
%   It needs 'size_x', 'size_y' and 'half_thickness'.
%   pairfold.options('cut_to_film') lists the options.
  results = pairfold.internal.call('cut_to_film', 'segments', segments, varargin{:});
  inside = results.inside;
  virtual_segments = results.virtual_segments(1:results.count, :);
end
