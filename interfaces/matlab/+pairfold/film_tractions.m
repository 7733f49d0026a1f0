function [top, bottom] = film_tractions(segments, virtual_segments, varargin)
%FILM_TRACTIONS The tractions on a film's faces, nx x ny x 3 each, less their means.
%   VIRTUAL_SEGMENTS may be []. It needs 'size_x', 'size_y', 'half_thickness', 'nx', 'ny',
%   'mu', 'nu' and 'core'.
%   pairfold.options('film_tractions') lists the options.
  results = pairfold.internal.call('film_tractions', 'segments', segments, ...
      'virtual_segments', virtual_segments, varargin{:});
  top = results.top;
  bottom = results.bottom;
end
