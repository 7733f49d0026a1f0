classdef FarFieldPlan < handle
%FARFIELDPLAN Keeps what a sum with a tolerance works out from the positions, for new weights.

  properties (Hidden, Transient, SetAccess = private)
    number
    cleanup
  end

  methods
    function self = FarFieldPlan()
      [self.number, self.cleanup] = pairfold.internal.keep( ...
          'FarFieldPlan');
    end
  end
end
