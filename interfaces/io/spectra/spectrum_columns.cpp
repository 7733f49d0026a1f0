// Which columns of a table are the axis and the spectrum, by their labels.
#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>
#include "quantity_label.hpp"
#include "spectrum_formats.hpp"

namespace pairfold::io::detail {
namespace {

template <class Test>
Columns those_where(const Columns& among, Test test) {
  Columns columns;
  std::copy_if(among.begin(), among.end(), std::back_inserter(columns), test);
  return columns;
}

template <class Test>
bool all_rows(const Table& table, std::size_t first, Test test) {
  for (std::size_t row = first; row < table.rows(); ++row) {
    if (!test(row)) return false;
  }
  return true;
}

bool names_axis(const std::string& name) {
  if (name_key(name) == "x") return true;
  if (!unit_in(name)) return false;
  // "Film 100 nm" has no quantity, since a unit after a number describes a sample.
  const QuantityLabel label = read_quantity_label(name);
  if (label.quantity == Quantity::other && !label.by_name) return true;
  if (label.quantity.value_or(Quantity::other) != Quantity::other) return false;  // k(lambda)
  return has_stem(words_in(name),
                  {"λ", "wave", "welle", "lambda", "energ", "freq", "omega", "shift"}) ||
         (!label.quantity && std::none_of(name.begin(), name.end(), is_digit));
}

class Chooser {
 public:
  Chooser(const Table& table, std::optional<Quantity> wanted) : table_(table), wanted_(wanted) {
    for (const std::string& name : table.names()) labels_.push_back(read_quantity_label(name));
    for (std::size_t column = 0; column < table.columns(); ++column) {
      const bool is_note = holds_words(table, column) && !names_axis(table.names()[column]);
      if (!is_note && !numbers_rows(column)) data_.push_back(column);
    }
    if (data_.size() < 2) {
      // Reading a column of words gives the best message.
      for (std::size_t column = 0; column < 2; ++column) table(0, column);
      refuse("the file has no axis beside its row numbers");
    }
    axes_ = axis_columns(table, data_);
  }

  Columns choose(std::vector<std::string>& notes) const {
    const Columns values = spectra();
    // Reading a column of the wanted name gives the cause, if it holds no numbers.
    for (std::size_t column = 0; column < table_.columns(); ++column) {
      if (labels_[column].quantity == wanted_.value_or(Quantity::k)) table_(0, column);
    }
    Columns chosen{axis_for(values[0]), values[0]};
    if (is_own_output(values)) {
      chosen.insert(chosen.end(), values.begin() + 1, values.end());
    } else if (values.size() > 1 && labels_[values[0]].quantity) {
      notes.push_back("read " + in_quotes(table_.names()[values[0]]) + ", the first of " +
                      std::to_string(values.size()) + " such columns; --columns chooses others");
    }
    return chosen;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    fail(table_.file(), cause + " (" + describe_names(table_) + "); choose with --columns X,Y");
  }

  [[noreturn]] void refuse_as_unclear() const {
    refuse("it is unclear which columns are x and " + name_of(wanted_.value_or(Quantity::k)));
  }

  // pandas also writes an axis as a first column without a name.
  bool numbers_rows(std::size_t column) const {
    if (!labels_rows(table_, column)) return false;
    if (counts_rows(table_, column) || !table_.names()[column].empty()) return true;
    if (table_.columns() == 2) return false;
    if (names_axis(table_.names()[1])) return true;
    if (!labels_[1].quantity) refuse("column 1 could be the axis or row numbers");
    return false;
  }

  Columns holding(const Columns& among, std::optional<Quantity> quantity) const {
    return those_where(among, [&](std::size_t i) { return labels_[i].quantity == quantity; });
  }

  /// The columns that could be the spectrum, best first.
  Columns spectra() const {
    Columns rest = those_where(data_, [&](std::size_t column) {
      return !std::binary_search(axes_.begin(), axes_.end(), column);
    });
    if (rest.empty()) return {data_[1]};
    if (axes_.empty() && !is_named_spectrum(rest[0])) rest.erase(rest.begin());
    Columns found = holding(rest, wanted_.value_or(Quantity::k));
    if (found.empty() && !wanted_) found = holding(rest, Quantity::eps2);
    if (!found.empty()) return found;

    Columns unlabelled = holding(rest, std::nullopt);
    const Columns usable = those_where(rest, [&](std::size_t column) {
      return labels_[column].quantity.value_or(Quantity::other) != Quantity::other;
    });
    if (usable.empty()) return unlabelled.empty() ? Columns{rest[0]} : unlabelled;
    if (wanted_ && !unlabelled.empty()) return unlabelled;
    // A lone letter may be a sample's.
    if (usable[0] > rest[0] && !unlabelled.empty() && table_.names()[usable[0]].size() == 1) {
      if (unlabelled[0] == rest[0]) return unlabelled;
      refuse_as_unclear();
    }
    const Quantity first = *labels_[usable[0]].quantity;
    found = holding(usable, first);
    // Beside a real part, a column without a label is likely the imaginary one.
    if (!unlabelled.empty() && (first == Quantity::n || first == Quantity::eps1)) {
      refuse_as_unclear();
    }
    if (found.size() < usable.size() && (wanted_ || usable[0] != rest[0])) refuse_as_unclear();
    return found;
  }

  // Of an axis, "a", "r" and "t" could be the symbols too.
  bool is_named_spectrum(std::size_t column) const {
    const auto quantity = labels_[column].quantity;
    return quantity && quantity != Quantity::other &&
           (table_.names()[column].size() > 1 || quantity == Quantity::k ||
            quantity == Quantity::n);
  }

  std::size_t axis_for(std::size_t values) const {
    if (axes_.empty()) {
      const Columns others = those_where(data_, [&](std::size_t column) {
        return column != values && !is_named_spectrum(column);
      });
      if (values == data_[1] && (others.empty() || others[0] == data_[0])) return data_[0];
      const Columns plain = those_where(
          others, [&](std::size_t column) { return labels_[column].quantity != Quantity::other; });
      if (plain.size() != 1) refuse_as_unclear();
      return plain[0];
    }
    // Some instruments write an axis before each spectrum. Of several in a row, a unit decides.
    auto last = std::lower_bound(axes_.begin(), axes_.end(), values);
    if (last == axes_.begin()) ++last;
    auto first = last - 1;
    while (first != axes_.begin() && *(first - 1) + 1 == *first) --first;
    const auto sized = std::find_if(first, last, [&](std::size_t column) {
      return unit_in(table_.names()[column]).value_or(Unit{{}, {}, 0}).size > 0;
    });
    return sized == last ? *first : *sized;
  }

  /// k_1, n_1, k_2, n_2, as `pairfold kk` writes several spectra.
  bool is_own_output(const Columns& values) const {
    const auto quantity = labels_[values[0]].quantity;
    for (std::size_t i = 0; quantity && i < values.size(); ++i) {
      if (table_.names()[values[i]] != name_of(*quantity) + '_' + std::to_string(i + 1)) {
        return false;
      }
    }
    return quantity && axes_.size() == 1 && data_.size() > 2 * values.size();
  }

  const Table& table_;
  std::optional<Quantity> wanted_;
  std::vector<QuantityLabel> labels_;
  Columns data_;
  Columns axes_;
};

}  // namespace

Columns axis_columns(const Table& table, const Columns& among) {
  return those_where(among, [&](std::size_t column) { return names_axis(table.names()[column]); });
}

void refuse_doubtful_columns(const Table& table, bool has_commas) {
  if (has_header(table) || table.columns() < 3) return;
  const auto is_whole = [&](std::size_t row, std::size_t column) {
    return table(row, column) == std::floor(table(row, column));
  };
  const bool thousands = all_rows(table, 0, [&](std::size_t row) {
    return is_whole(row, 0) && table(row, 0) < 100 && table(row, 1) >= 100 && table(row, 1) < 1000;
  });
  const bool decimals =
      table.columns() == 4 && all_rows(table, 0, [&](std::size_t row) {
        return is_whole(row, 0) && is_whole(row, 1) && is_whole(row, 2) && is_whole(row, 3);
      });
  const bool monotonic =
      table.rows() > 2 && all_rows(table, 2, [&](std::size_t row) {
        return (table(row, 1) - table(row - 1, 1)) * (table(1, 1) - table(0, 1)) > 0;
      });
  // A spectrum may be monotonic too, but hardly in even steps, or as large as an axis in nm.
  const auto is_axis_like = [&](std::size_t row) {
    const double step = table(1, 1) - table(0, 1);
    return table(row, 1) > 50 ||
           std::abs(table(row, 1) - table(row - 1, 1) - step) < 0.05 * std::abs(step);
  };
  // Rows that were sliced, filtered or sorted keep their old numbers. An axis in nm may be whole
  // too, so the signs are stricter.
  const auto slope = [&](std::size_t row) {
    return (table(row, 1) - table(row - 1, 1)) / (table(row, 0) - table(row - 1, 0));
  };
  const auto keeps_its_number = [&](std::size_t row) {
    return is_whole(row, 0) &&
           (table(row, 1) > 150 || std::abs(slope(row) - slope(1)) < 1e-4 * std::abs(slope(1)));
  };
  const char* cause = nullptr;
  if (monotonic && ((counts_rows(table, 0) && all_rows(table, 2, is_axis_like)) ||
                    all_rows(table, 1, keeps_its_number))) {
    cause = "column 1 may hold row numbers, and column 2 the axis";
  } else if (has_commas && (thousands || decimals)) {
    cause = thousands ? "the first comma may be one of the thousands separators in x"
                      : "some commas may mark decimals";
  }
  if (cause == nullptr) return;
  throw Error(table.where(0) + ": " + cause + "; add a header, or choose with --columns X,Y");
}

Columns choose_spectrum_columns(const Table& table, std::optional<Quantity> wanted,
                                std::vector<std::string>& notes) {
  return Chooser(table, wanted).choose(notes);
}

std::optional<std::size_t> real_part_beside(const Table& table, std::size_t column,
                                            Quantity imaginary) {
  const auto tag_of = [&](std::size_t i) {
    const std::string& name = table.names()[i];
    return read_quantity_label(name).tag + parse_label(name).unit;  // as in "n (ordinary)"
  };
  const Quantity real = imaginary == Quantity::k ? Quantity::n : Quantity::eps1;
  const std::string tag = tag_of(column);
  std::optional<std::size_t> nearest;
  const auto distance = [=](std::size_t i) { return i > column ? i - column : column - i; };
  for (std::size_t i = 0; i < table.columns(); ++i) {
    if (i == column || quantity_in(table.names()[i]) != real || tag_of(i) != tag) continue;
    // A first column N may count the rows.
    if (table.text_in(i) != nullptr || (i == 0 && counts_rows(table, i))) continue;
    if (!nearest || distance(i) < distance(*nearest)) nearest = i;
  }
  return nearest;
}

}  // namespace pairfold::io::detail
