function mesh = read_mesh(path)
%READ_MESH Reads a PLY, PCD, OBJ, STL, OFF, LAS, PTS or XYZ file, or a table, with all that it has.
%   MESH has N x D points, and those of these that the file has: faces, which count from 1 and are
%   padded with NaN; normals; colours from 0 to 1; and properties and face_properties, which are
%   structures of a name, a type and values. Its extras are what only the file's format can hold.
  results = pairfold.internal.call('read_mesh', 'path', path);
  mesh = results.mesh;
end
