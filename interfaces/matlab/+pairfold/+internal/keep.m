function [number, cleanup] = keep(operation, varargin)
%KEEP Makes a plan in the library, which lasts as long as CLEANUP.
  results = pairfold.internal.call(operation, varargin{:});
  number = results.handle;
  cleanup = onCleanup(@() pairfold_gateway(number));
end
