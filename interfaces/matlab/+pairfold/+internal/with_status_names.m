function results = with_status_names(results)
%WITH_STATUS_NAMES Turns each member's status from a number into its name.
  results.status = results.status_names(results.status + 1);
  results = rmfield(results, 'status_names');
end
