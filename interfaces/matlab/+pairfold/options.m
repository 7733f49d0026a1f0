function described = options(name)
%OPTIONS Prints the options of a call, such as 'propagate' or 'FreeFilm.solve', or returns them.
  listed = pairfold_gateway(strrep(char(name), '.', '/'));
  if nargout > 0
    described = listed;
    return
  end
  for option = listed
    fprintf('%s\n    %s.\n    Takes %s.', option.name, option.help, option.expectation);
    if option.required
      fprintf(' Required.');
    elseif ~isempty(option.default_text)
      fprintf(' Default: %s.', option.default_text);
    end
    if ~isempty(option.condition)
      fprintf(' Only %s.', option.condition);
    end
    fprintf('\n');
  end
end
