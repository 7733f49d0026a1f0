#include <pairfold/io/property.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

namespace pairfold::io {
namespace {

template <class To, class From>
To same_bits(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof to);
  return to;
}

const Property* find_named(const Properties& properties, std::string_view name, bool list) {
  for (const Property& property : properties) {
    if (property.name == name && property.is_list() == list) return &property;
  }
  return nullptr;
}

}  // namespace

std::string NumberType::name() const {
  const char* stem = kind == Kind::real ? "float" : kind == Kind::signed_integer ? "int" : "uint";
  return stem + std::to_string(8 * bytes);
}

bool NumberType::holds(double value) const {
  if (kind == Kind::real) {
    return bytes == 8 || !std::isfinite(value) ||
           std::abs(value) <= std::numeric_limits<float>::max();
  }
  const auto half = static_cast<double>(std::uint64_t{1} << (8 * bytes - 1));
  const double lowest = kind == Kind::signed_integer ? -half : 0;
  return value >= lowest && value < lowest + 2 * half && value == std::floor(value);
}

double NumberType::decode(const char* data) const {
  std::uint64_t bits = 0;
  for (std::size_t i = bytes; i-- > 0;) bits = bits << 8 | static_cast<unsigned char>(data[i]);
  if (kind == Kind::unsigned_integer) return static_cast<double>(bits);
  if (kind == Kind::signed_integer) {
    const std::uint64_t sign = std::uint64_t{1} << (8 * bytes - 1);
    return static_cast<double>(static_cast<std::int64_t>((bits ^ sign) - sign));
  }
  return bytes == 4 ? same_bits<float>(static_cast<std::uint32_t>(bits)) : same_bits<double>(bits);
}

void NumberType::encode(double value, char* data) const {
  std::uint64_t bits = 0;
  if (kind == Kind::unsigned_integer) {
    bits = static_cast<std::uint64_t>(value);
  } else if (kind == Kind::signed_integer) {
    bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
  } else {
    bits = bytes == 4 ? same_bits<std::uint32_t>(static_cast<float>(value))
                      : same_bits<std::uint64_t>(value);
  }
  for (std::size_t i = 0; i < bytes; ++i) data[i] = static_cast<char>(bits >> (8 * i));
}

Property Property::list(std::string name, NumberType type) {
  return {std::move(name), type, {}, {0}};
}

std::size_t Property::longest() const {
  if (!is_list()) return 1;
  std::size_t most = 0;
  for (std::size_t row = 0; row < rows(); ++row) most = std::max(most, length(row));
  return most;
}

void Property::widen() {
  std::string wide(size() * float64.bytes, '\0');
  for (std::size_t k = 0; k < size(); ++k) float64.encode((*this)[k], &wide[k * float64.bytes]);
  bytes = std::move(wide);
  type = float64;
}

void Property::set(std::size_t i, double value) {
  if (!type.holds(value)) widen();
  type.encode(value, &bytes[i * type.bytes]);
}

void Property::push_back(double value) {
  bytes.append(type.bytes, '\0');
  set(size() - 1, value);
}

const Property* find_property(const Properties& properties, std::string_view name) {
  return find_named(properties, name, false);
}

const Property* find_list(const Properties& properties, std::string_view name) {
  return find_named(properties, name, true);
}

}  // namespace pairfold::io
