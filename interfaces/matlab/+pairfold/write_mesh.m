function write_mesh(path, mesh)
%WRITE_MESH Writes the format of the extension, whole or not at all.
%   MESH is as read_mesh gives it, and needs only points. A warning names what the file cannot hold.
  pairfold.internal.call('write_mesh', 'path', path, 'mesh', mesh);
end
