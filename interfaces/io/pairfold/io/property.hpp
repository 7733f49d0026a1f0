#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io {

struct NumberType {
  enum class Kind { signed_integer, unsigned_integer, real };
  Kind kind = Kind::real;
  std::size_t bytes = 8;

  bool operator==(NumberType other) const { return kind == other.kind && bytes == other.bytes; }

  /// As NumPy has it: "uint8", "float32".
  std::string name() const;
  /// Whether the value survives, but for the rounding of a real type.
  bool holds(double value) const;

  // Both are little-endian. The type must hold the value.
  double decode(const char* data) const;
  void encode(double value, char* data) const;
};

inline constexpr NumberType int8{NumberType::Kind::signed_integer, 1};
inline constexpr NumberType int16{NumberType::Kind::signed_integer, 2};
inline constexpr NumberType int32{NumberType::Kind::signed_integer, 4};
inline constexpr NumberType int64{NumberType::Kind::signed_integer, 8};
inline constexpr NumberType uint8{NumberType::Kind::unsigned_integer, 1};
inline constexpr NumberType uint16{NumberType::Kind::unsigned_integer, 2};
inline constexpr NumberType uint32{NumberType::Kind::unsigned_integer, 4};
inline constexpr NumberType uint64{NumberType::Kind::unsigned_integer, 8};
inline constexpr NumberType float32{NumberType::Kind::real, 4};
inline constexpr NumberType float64{NumberType::Kind::real, 8};
inline constexpr NumberType number_types[] = {int8,   int16,  int32,  int64,   uint8,
                                              uint16, uint32, uint64, float32, float64};

/// A number, or a list of them, for each point or each face. They stay in their file's type, which
/// keeps a large scan small and a 64-bit time stamp exact.
struct Property {
  std::string name;
  NumberType type = {};
  std::string bytes = {};
  /// For lists: where each row's values start, and where the last one's end.
  std::vector<std::size_t> starts = {};

  static Property list(std::string name, NumberType type);

  bool is_list() const { return !starts.empty(); }
  std::size_t size() const { return bytes.size() / type.bytes; }
  std::size_t rows() const { return is_list() ? starts.size() - 1 : size(); }
  std::size_t start(std::size_t row) const { return is_list() ? starts[row] : row; }
  std::size_t length(std::size_t row) const { return start(row + 1) - start(row); }
  std::size_t longest() const;

  double operator[](std::size_t i) const { return type.decode(&bytes[i * type.bytes]); }
  std::string_view bytes_in(std::size_t row) const {
    return std::string_view(bytes).substr(start(row) * type.bytes, length(row) * type.bytes);
  }

  /// Turns it into doubles.
  void widen();
  // These widen it for a value that its type does not hold.
  void set(std::size_t i, double value);
  void push_back(double value);

  void end_row() {
    if (is_list()) starts.push_back(size());
  }
};

using Properties = std::vector<Property>;

/// Null if no property of single numbers has the name.
const Property* find_property(const Properties& properties, std::string_view name);
const Property* find_list(const Properties& properties, std::string_view name);

}  // namespace pairfold::io
