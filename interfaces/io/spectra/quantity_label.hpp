#pragma once

#include <pairfold/io/spectrum_labels.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace pairfold::io::detail {

struct QuantityLabel {
  std::optional<Quantity> quantity = {};
  /// What tells it from others of its kind, and pairs it with the real part: the "o" of k_o.
  std::string tag = {};
  /// Whether words name it, and not just a unit that k cannot have.
  bool by_name = true;
};

QuantityLabel read_quantity_label(std::string_view label);

/// For a spectrum that is known to be ATR, "ATR absorbance" and "log(1/R)" are absorbances too.
std::optional<Quantity> atr_quantity_in(std::string_view label);

}  // namespace pairfold::io::detail
