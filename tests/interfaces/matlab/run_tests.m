% Runs the .tst files beside it, and then checks that `clear all` and exiting with live plans are safe.

here = fileparts(mfilename('fullpath'));
setenv('PAIRFOLD_GENERATED_CASES', fullfile(here, '..', '..', 'data'));
failures = 0;
for file = glob(fullfile(here, '*.tst'))'
  [passed, run] = test(file{1}, 'quiet', stdout);
  printf('%s: %d of %d passed\n', file{1}, passed, run);
  failures = failures + (run - passed) + (run == 0);
end
if failures > 0
  exit(1);
end

for round = 1:3
  plan = pairfold.KramersKronigPlan([1 2 3], 'unit', 'eV');
  clear functions
  assert(plan.real_part([0 0 0]), [1 1 1]);
  clear all
  assert(pairfold.coulomb_sum(0, 4, []), 0.25);
end
plan = pairfold.KramersKronigPlan([1 2 3], 'unit', 'eV');
handle = plan.number;
clear plan
try
  pairfold.internal.call('KramersKronigPlan/real_part', 'handle', handle, 'imaginary', [0 0 0]);
  exit(1);
catch failure
  assert(~isempty(strfind(failure.message, 'no longer exists')));
end
plan = pairfold.KramersKronigPlan([1 2 3], 'unit', 'eV');
