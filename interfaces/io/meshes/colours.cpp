#include <pairfold/io/colours.hpp>

#include <algorithm>
#include <cmath>

namespace pairfold::io {
namespace {

constexpr const char* channel_names[] = {"red", "green", "blue", "alpha"};

}  // namespace

Colours colours_in(const Properties& properties) {
  Colours colours;
  for (const char* name : channel_names) {
    const Property* channel = find_property(properties, name);
    if (channel == nullptr) break;
    colours.channels.push_back(channel);
  }
  if (colours.channels.size() < 3) return {};

  double most = 0;
  for (std::size_t row = 0; row < colours.channels[0]->size(); ++row) {
    for (const Property* channel : colours.channels) {
      colours.values.push_back((*channel)[row]);
      most = std::max(most, colours.values.back());
    }
  }
  // The type does not tell the range: many LAS files have 8-bit colours in their 16-bit fields.
  const bool real = colours.channels[0]->type.kind == NumberType::Kind::real;
  const double white = real && most < 2 ? 1 : most <= 255 ? 255 : 65535;
  for (double& value : colours.values) value /= white;
  return colours;
}

void add_colours(Properties& properties, const std::vector<double>& values, std::size_t channels) {
  const auto are_steps_of = [&](double white, double slack) {
    return std::all_of(values.begin(), values.end(), [=](double value) {
      return value >= 0 && value <= 1 &&
             std::abs(value - std::round(value * white) / white) < slack;
    });
  };
  // Text files give 8-bit colours to six decimals.
  const double white = are_steps_of(255, 1e-6) ? 255 : are_steps_of(65535, 1e-12) ? 65535 : 1;
  for (std::size_t c = 0; c < channels; ++c) {
    Property channel{channel_names[c], white == 255 ? uint8 : white == 1 ? float32 : uint16};
    for (std::size_t i = c; i < values.size(); i += channels) {
      channel.push_back(white == 1 ? values[i] : std::round(values[i] * white));
    }
    properties.push_back(std::move(channel));
  }
}

}  // namespace pairfold::io
