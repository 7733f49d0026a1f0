function results = build_info()
%BUILD_INFO Says which backend runs the calls, and on how many threads.
  results = pairfold.internal.call('build_info');
end
