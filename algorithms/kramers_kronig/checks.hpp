// The checks of a call's options and values.
#pragma once

#include <cmath>
#include <string>

#include <pairfold/detail/checks.hpp>
#include <pairfold/kramers_kronig.hpp>

#include "kramers_kronig/ends/problem.hpp"

namespace pairfold::kk {

/// Resolves `automatic`, and refuses a tail whose integral does not exist.
inline Tail checked_tail(const detail::Call& call, Given given, bool high, Tail tail,
                         bool pole_at_zero) {
  const bool imaginary = given == Given::imaginary_part;
  if (tail.shape == Tail::Shape::automatic) return imaginary ? Tail::taper() : Tail::power(0);
  const std::string name = high ? "high_tail" : "low_tail";
  if (tail.shape == Tail::Shape::taper) {
    if (given == Given::reflectance)
      call.fail(name + " cannot taper a reflectance: ln 0 is infinite");
    return Tail::taper();
  }
  const double p = tail.exponent;
  const auto require = [&](bool valid, const char* rule) {
    if (!valid) call.require((name + ".exponent").c_str(), p, false, rule);
  };
  require(std::abs(p) <= 8 && 2 * p == std::floor(2 * p), "a multiple of 1/2, from -8 to 8");
  if (given == Given::reflectance) return tail;
  if (high) {
    require(p < (imaginary ? 0 : 1), imaginary ? "below 0" : "below 1");
  } else if (pole_at_zero) {
    require(imaginary ? p > 0 : p >= 0, imaginary ? "above 0 for a result at zero frequency"
                                                  : "at least 0 for a result at zero frequency");
  } else {
    require(p > (imaginary ? -2 : -1), imaginary ? "above -2" : "above -1");
  }
  return tail;
}

/// `pole_at_zero` says that a result is wanted at zero frequency, below the grid.
inline Problem checked_problem(const detail::Call& call, Given given, KramersKronigRule rule,
                               Index count, bool pole_at_zero,
                               const KramersKronigOptions& options) {
  call.require("at_infinity", options.at_infinity, true, "finite");
  if (options.anchor) {
    if (given != Given::imaginary_part) call.fail("only real_part takes an anchor");
    call.require("anchor.value", options.anchor->value, true, "finite");
  }
  Problem problem{given,
                  {checked_tail(call, given, false, options.low_tail, pole_at_zero),
                   checked_tail(call, given, true, options.high_tail, false)},
                  {0, 0},
                  options.at_infinity,
                  1};
  if (given == Given::reflectance) {
    problem.log_slopes = {problem.tails.low.exponent / 2, problem.tails.high.exponent / 2};
    problem.tails = {Tail::power(0), Tail::power(0)};
  }
  if (rule == KramersKronigRule::corrected) {
    // With full weight at the ends, this rule is its own taper. Otherwise the ramps span the grid,
    // since it needs a smooth interior.
    const bool own_taper = given == Given::imaginary_part &&
                           problem.tails.low.shape == Tail::Shape::taper &&
                           problem.tails.high.shape == Tail::Shape::taper;
    problem.ramp_steps = own_taper ? 0 : count - 1;
  }
  return problem;
}

}  // namespace pairfold::kk
