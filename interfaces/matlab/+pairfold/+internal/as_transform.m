function transform = as_transform(transform)
%AS_TRANSFORM A transform as the library takes it, from itself or from its matrix [A t; 0 1].
  if isnumeric(transform) && ~isempty(transform)
    transform = struct('homogeneous', double(transform));
  end
end
