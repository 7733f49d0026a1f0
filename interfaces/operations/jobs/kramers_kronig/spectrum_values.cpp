#include "spectrum_values.hpp"

#include <algorithm>

namespace pairfold::operations {
namespace {

struct Column {
  Request& request;
  const Axis& axis;
  std::string name;
  std::vector<double> values;

  double largest() const { return *std::max_element(values.begin(), values.end()); }

  template <class Rule>
  void require_each(const char* must_be, const Rule& holds) const {
    for (std::size_t point = 0; point < values.size(); ++point) {
      if (holds(point)) continue;
      request.refuse_row(
          "x", axis.row(point),
          name + " must be " + must_be + ", but is " + io::format_number(values[point]));
    }
  }
};

// Where no light arrives, noise takes a fraction to 0 and below. How far below shows the size of
// the noise, and no smaller value means anything.
void raise_to_noise(Column& column, const char* effect) {
  std::vector<double>& values = column.values;
  const auto lowest = std::min_element(values.begin(), values.end());
  if (*lowest > 0) return;
  double least_positive = column.largest();
  for (const double value : values) {
    if (value > 0) least_positive = std::min(least_positive, value);
  }
  const double noise = std::max(-*lowest, least_positive);
  // A value that no others approach is a gap in the data.
  if (noise >= column.largest() / 4) {
    column.require_each("above 0", [&](std::size_t point) { return values[point] > *lowest; });
  }
  const auto below = [noise](double value) { return value < noise; };
  column.request.judge(
      Verdict::uncertain(column.name + " is not above 0; the " +
                             std::to_string(std::count_if(values.begin(), values.end(), below)) +
                             " values below " + io::format_number(100 * noise, 3) +
                             "% are raised to that, so " + effect,
                         column.axis.row(lowest - values.begin())),
      "x");
  std::replace_if(values.begin(), values.end(), below, noise);
}

/// No instrument measures an absorbance of 10, but a percent transmittance lies mostly above it.
void check_absorbance(const Column& column) {
  const std::vector<double>& values = column.values;
  const double largest = column.largest();
  if (largest <= 10) return;
  const auto high = std::count_if(values.begin(), values.end(), [](double a) { return a > 10; });
  const std::string doubt = "an absorbance of " + io::format_number(largest, 4) +
                            " is more than instruments measure; is it a percent transmittance?";
  const bool like_percent = 2 * static_cast<std::size_t>(high) > values.size() && largest <= 110;
  column.request.judge(like_percent ? Verdict::wrong(doubt) : Verdict::uncertain(doubt));
}

void clean(Column& column, io::Quantity quantity) {
  using io::Quantity;
  const std::vector<double>& values = column.values;
  column.require_each("finite", [&](std::size_t point) { return std::isfinite(values[point]); });
  if (quantity == Quantity::k || quantity == Quantity::eps2) {
    column.require_each("0 at x = 0", [&](std::size_t point) {
      return column.axis.x[point] != 0 || values[point] == 0;
    });
  } else if (quantity == Quantity::absorbance) {
    check_absorbance(column);
  } else if (quantity == Quantity::transmittance) {
    column.require_each("a fraction", [&](std::size_t point) { return values[point] < 2; });
    raise_to_noise(column, "k is too low there");
  } else if (quantity == Quantity::reflectance) {
    column.require_each("a fraction below 1, but for noise",
                        [&](std::size_t point) { return values[point] < most_reflectance; });
    raise_to_noise(column, "the phase is uncertain around them");
  }
}

}  // namespace

void clean_values(Request& request, const Axis& axis, io::Quantity quantity,
                  std::vector<double>& values) {
  const std::size_t points = axis.x.size();
  const std::size_t columns = points == 0 ? 0 : values.size() / points;
  const bool is_word = quantity >= io::Quantity::absorbance;
  Column column{request, axis, (is_word ? "the " : "") + io::name_of(quantity),
                std::vector<double>(points)};
  for (std::size_t c = 0; c < columns; ++c) {
    for (std::size_t i = 0; i < points; ++i) column.values[i] = values[i * columns + c];
    clean(column, quantity);
    for (std::size_t i = 0; i < points; ++i) values[i * columns + c] = column.values[i];
  }
}

io::Quantity recognise_atr(Request& request, const char* name, std::vector<double>& values) {
  std::vector<double> some;
  for (std::size_t i = 0; i < values.size(); i += values.size() / 10'000 | 1) {
    if (std::isfinite(values[i])) some.push_back(values[i]);
  }
  if (some.empty()) return io::Quantity::absorbance;
  std::sort(some.begin(), some.end());
  const auto decile = [&](std::size_t tenths) { return some[tenths * some.size() / 10]; };
  if (std::abs(decile(1)) < 0.15 && decile(5) < 0.4) {
    request.note("the values are read as an absorbance");
    return io::Quantity::absorbance;
  }
  for (const double full : {1, 100}) {
    if (decile(5) < 0.6 * full || decile(9) < 0.8 * full || some.back() >= most_reflectance * full)
      continue;
    for (double& value : values) value /= full;
    request.note(std::string("the values are read as a reflectance") +
                 (full > 1 ? " in percent" : ""));
    return io::Quantity::reflectance;
  }
  request.refuse(name,
                 "does not say how it is measured; give `quantity` absorbance or `quantity` "
                 "reflectance beside `crystal`");
}

}  // namespace pairfold::operations
