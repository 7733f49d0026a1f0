#include "ply.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

namespace pairfold::io::detail {
namespace {

double decode(std::string_view bytes, PlyType type, bool big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < type.bytes; ++i) {
    bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian ? i : type.bytes - 1 - i]);
  }
  if (type.kind == PlyType::Kind::unsigned_integer) return static_cast<double>(bits);
  if (type.kind == PlyType::Kind::signed_integer) {
    const std::uint64_t sign = std::uint64_t{1} << (8 * type.bytes - 1);
    return static_cast<double>(static_cast<std::int64_t>((bits ^ sign) - sign));
  }
  const auto as = [](auto real, auto word) -> double {
    std::memcpy(&real, &word, sizeof real);
    return real;
  };
  return type.bytes == 4 ? as(0.0F, static_cast<std::uint32_t>(bits)) : as(0.0, bits);
}

/// The values after the header, a record at a time. In ASCII, a record is a line.
class Records {
 public:
  Records(const PlyHeader& header, const std::filesystem::path& path)
      : format_(header.format), body_(header.body), path_(path) {}

  bool ascii() const { return format_ == PlyHeader::Format::ascii; }
  std::size_t line() const { return body_.number; }

  void start(const PlyElement& element, std::size_t record) {
    element_ = &element;
    record_ = record;
    used_ = 0;
    if (ascii()) body_.next(words_);
  }

  double take(PlyType type) {
    skip(type, 1);
    if (!ascii()) {
      return decode({body_.rest.data() - type.bytes, type.bytes}, type,
                    format_ == PlyHeader::Format::big_endian);
    }
    const std::optional<double> value = parse_number(words_[used_ - 1]);
    if (!value) refuse("has " + in_quotes(words_[used_ - 1]) + ", which is not a number");
    return *value;
  }

  void skip(PlyType type, double count) {
    if (!(count >= 0 && count == std::floor(count))) {
      refuse("has a list of length " + format_number(count));
    }
    const std::size_t left = ascii() ? words_.size() - used_ : body_.rest.size() / type.bytes;
    if (count > static_cast<double>(left)) {
      if (ascii() && !body_.rest.empty()) refuse("has fewer values than the header gives it");
      fail(path_, "the file is truncated: it ends in " + place());
    }
    used_ += static_cast<std::size_t>(count);
    if (!ascii()) body_.rest.remove_prefix(static_cast<std::size_t>(count) * type.bytes);
  }

  void finish() const {
    if (ascii() && used_ < words_.size()) refuse("has more values than the header gives it");
  }

  /// Data that the header does not account for means that its counts or types are wrong.
  void require_end() {
    body_.next(words_);
    if (words_.empty()) return;
    const std::string cause = "there is more data than the header announces";
    if (ascii()) fail(path_, line(), cause);
    fail(path_, cause);
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    if (ascii()) fail(path_, line(), place() + ' ' + cause);
    fail(path_, place() + ' ' + cause);
  }

 private:
  std::string place() const {
    return in_quotes(element_->name) + ' ' + std::to_string(record_ + 1) + " of " +
           std::to_string(element_->count);
  }

  PlyHeader::Format format_;
  PlyLines body_;
  const std::filesystem::path& path_;
  const PlyElement* element_ = nullptr;
  std::size_t record_ = 0;
  std::vector<std::string_view> words_;
  std::size_t used_ = 0;
};

/// The properties that hold x, y and perhaps z.
std::vector<const PlyProperty*> coordinates_of(const PlyElement& vertices,
                                               const std::filesystem::path& path) {
  std::vector<const PlyProperty*> found;
  for (const std::string name : {"x", "y", "z"}) {
    const std::size_t before = found.size();
    for (const PlyProperty& property : vertices.properties) {
      if (!property.length_type && lower_case(property.name) == name) found.push_back(&property);
    }
    if (found.size() > before + 1) fail(path, "the vertices have two properties named " + name);
    if (found.size() == before && name != "z") fail(path, "the vertices have no property " + name);
  }
  return found;
}

}  // namespace

Table parse_ply(std::string_view bytes, const std::filesystem::path& path) {
  const PlyHeader header = parse_ply_header(bytes, path);
  const auto vertices =
      std::find_if(header.elements.begin(), header.elements.end(),
                   [](const PlyElement& element) { return lower_case(element.name) == "vertex"; });
  if (vertices == header.elements.end() || vertices->count == 0)
    fail(path, "there are no vertices");
  const std::vector<const PlyProperty*> axes = coordinates_of(*vertices, path);
  if (vertices->count > max_values / axes.size()) {
    fail(path, "the vertices are over the limit of " + counted(max_values, "value"));
  }

  Records records(header, path);
  Table::Source source{path, {}, {}};
  std::vector<double> values;
  for (const PlyElement& element : header.elements) {
    for (std::size_t record = 0; record < element.count && !element.properties.empty(); ++record) {
      records.start(element, record);
      if (&element == &*vertices) {
        values.resize(values.size() + axes.size());
        if (records.ascii()) source.lines.push_back(records.line());
      }
      for (const PlyProperty& property : element.properties) {
        const auto axis = std::find(axes.begin(), axes.end(), &property);
        if (property.length_type) {
          records.skip(property.type, records.take(*property.length_type));
        } else if (axis == axes.end()) {
          records.skip(property.type, 1);
        } else {
          const double value = records.take(property.type);
          if (!std::isfinite(value)) records.refuse("has a coordinate that is not finite");
          values[record * axes.size() + (axis - axes.begin())] = value;
        }
      }
      records.finish();
    }
  }
  records.require_end();
  return {std::vector<std::string>(axes.size()), std::move(values), std::move(source)};
}

}  // namespace pairfold::io::detail
