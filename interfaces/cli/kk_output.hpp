#pragma once

#include "kk.hpp"

#include <pairfold/io/plot.hpp>
#include <pairfold/io/table.hpp>

namespace pairfold::cli {

/// A job's results under their names.
class KkOutput {
 public:
  /// `x` holds the output points as the user wrote them. Throws Error if a result is not finite.
  KkOutput(const KkArguments& arguments, const KkJob& job, std::vector<double> x, KkResult result);

  io::Table table() const;
  std::vector<io::Panel> panels(const io::Table& spectrum) const;

  /// Empty unless the unmeasured range matters over a good part of the result.
  std::string range_warning() const;

 private:
  struct Part {
    std::string name;
    std::vector<double> values;  ///< One spectrum after another.
  };

  std::size_t spectra() const { return uncertainty_.values.size() / x_.size(); }

  std::vector<double> x_;
  std::string x_label_;
  bool own_points_;
  bool with_uncertainty_;
  std::string integrated_;  ///< The name of the part that the integral gave.
  std::vector<Part> parts_;
  Part uncertainty_;
};

}  // namespace pairfold::cli
