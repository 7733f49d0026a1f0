#include "state_columns.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>

#include <array>
#include <map>

namespace pairfold::io::detail {
namespace {

/// The first six are Cartesian. `omega` is the node or the periapsis, by its case and company.
enum Role { x, y, z, vx, vy, vz, a, e, i, raan, argp, nu, mean, omega, roles };

/// A spelling of a higher rank gives way to one of a lower rank.
struct Meaning {
  int role;
  int rank;
};

std::map<std::string, Meaning> list_spellings() {
  std::map<std::string, Meaning> all;
  const auto add = [&](int role, int rank, std::initializer_list<std::string> names) {
    for (const std::string& name : names) all.emplace(name, Meaning{role, rank});
  };
  for (int d = 0; d < 3; ++d) {
    const std::string c(1, "xyz"[d]);
    const std::string n(1, "123"[d]);
    const std::string unit(1, "ijk"[d]);
    add(x + d, 0, {c, "r" + c, "pos" + c, c + "pos", "position" + c, c + "position"});
    add(x + d, 1, {"p" + c, "r" + n, "r" + unit, "pos" + n, "position" + n});
    add(vx + d, 0,
        {"v" + c, c + "dot", "dot" + c, "r" + c + "dot", "vel" + c, c + "vel", "velocity" + c,
         c + "velocity", "d" + c + "dt", c + "'"});
    add(vx + d, 1,
        {"d" + c, c + "d", c + "v", "v" + n, "v" + unit, "vel" + n, "velocity" + n,
         std::string(1, "uvw"[d])});
  }
  add(a, 0, {"a", "sma", "semimajor", "semimajoraxis"});
  add(e, 0, {"e", "ec", "ecc", "eccentricity"});
  add(i, 0, {"i", "in", "inc", "incl", "inclination"});
  add(raan, 0,
      {"raan", "node", "om", "lan", "Ω", "bigomega", "ascnode", "ascendingnode", "raascnode",
       "rightascension", "rightascensionascendingnode", "longitudeascendingnode", "longnode"});
  add(argp, 0, {"argp", "aop", "ω", "argper", "argperi", "peri"});
  for (const std::string point :
       {"perigee", "periapsis", "pericenter", "pericentre", "perihelion"}) {
    add(argp, 0, {"arg" + point, "argument" + point});
  }
  add(nu, 0, {"nu", "ν", "ta", "trueanom", "trueanomaly", "tanom"});
  add(nu, 1, {"f", "theta", "θ"});
  add(mean, 0, {"m", "ma", "meananom", "meananomaly", "manom"});
  add(omega, 0, {"omega"});
  return all;
}

struct Found {
  std::size_t column;
  int rank;
  std::string owner;  ///< The "sat" of sat_vx, or of GMAT's Sat.EarthMJ2000Eq.VX.
};

class Candidates {
 public:
  explicit Candidates(const Table& table) : table_(table) {
    for (std::size_t column = 0; column < table.columns(); ++column) note(column);
    // Where both are spelt out, the capital is the node.
    for (const Found& found : std::vector(found_[omega])) {
      const std::string& name = table.names()[found.column];
      const bool capital =
          name.find("Omega") != std::string::npos || name.find("OMEGA") != std::string::npos;
      found_[capital && found_[raan].empty() ? raan : argp].push_back(found);
    }
  }

  /// The best column for each role, if all have one and belong to one body.
  std::optional<Columns> all_of(std::initializer_list<int> wanted) const {
    const auto absent = [&](int role) { return found_.at(role).empty(); };
    if (std::any_of(wanted.begin(), wanted.end(), absent)) return {};
    Columns columns;
    for (const int role : wanted) {
      if (best(role).owner != best(*wanted.begin()).owner) return {};
      columns.push_back(best(role).column);
    }
    return columns;
  }

  bool has(int role) const { return !found_.at(role).empty(); }

 private:
  void note(std::size_t column) {
    static const auto spellings = list_spellings();
    constexpr std::size_t longest_name = 8;
    const std::string& name = table_.names()[column];
    Words words = parse_label(name).words;
    const auto is_filler = [](const std::string& word) { return is_one_of(word, {"of", "the"}); };
    words.erase(std::remove_if(words.begin(), words.end(), is_filler), words.end());
    if (words.size() > longest_name) return;
    for (auto first = words.begin(); first != words.end(); ++first) {
      std::string key = joined(first, words.end());
      if (ends_with(key, "0")) key.pop_back();  // x0, M0
      const auto known = spellings.find(key);
      if (known == spellings.end()) continue;
      const bool owned = first != words.begin();
      // Beside e, an E is the eccentric anomaly; beside M, an m is the mass.
      const bool other_case = name == "E" || name == "m";
      const int rank = known->second.rank + (other_case ? 1 : 0) + (owned ? 2 : 0);
      const Found found{column, rank, owned ? words[0] : ""};
      found_.at(known->second.role).push_back(found);
      // These two are velocities beside u, and angles beside a.
      if (key == "w") found_[argp].push_back(found);
      if (key == "v") found_[nu].push_back({column, rank + 1, found.owner});
      return;
    }
  }

  const Found& best(int role) const {
    const std::vector<Found>& all = found_.at(role);
    const auto by_rank = [](const Found& p, const Found& q) { return p.rank < q.rank; };
    const auto first = std::min_element(all.begin(), all.end(), by_rank);
    const auto next = std::min_element(first + 1, all.end(), by_rank);
    if (next != all.end() && next->rank == first->rank) {
      fail(table_.file(), "columns " + std::to_string(first->column + 1) + " and " +
                              std::to_string(next->column + 1) + " are both named for " +
                              in_quotes(table_.names()[first->column]));
    }
    return *first;
  }

  const Table& table_;
  std::array<std::vector<Found>, roles> found_;
};

void refuse_other_frames(const Table& table, const Columns& columns) {
  for (const std::size_t column : columns) {
    for (const std::string& word : words_in(table.names()[column])) {
      if (starts_with(word, "itr") || ends_with(word, "fixed") ||
          is_one_of(word, {"ecef", "ecf", "pef", "lvlh", "ric", "rtn", "enu", "ned"})) {
        fail(table.file(), in_quotes(table.names()[column]) +
                               " is in a rotating frame, but states must be inertial");
      }
    }
  }
}

/// Whether the names only number the columns: V1 to V6, pandas's 0 to 5, or r[0] to v[2].
bool only_numbers_them(const Table& table, const Columns& columns) {
  Words stems;
  std::vector<std::string> numbers;
  for (const std::size_t column : columns) {
    const std::string key = parse_label(table.names()[column]).key();
    const std::size_t digits = key.find_last_not_of("0123456789") + 1;
    stems.push_back(key.substr(0, digits));
    numbers.push_back(key.substr(digits));
  }
  const auto all_are = [&](std::ptrdiff_t first, std::initializer_list<std::string_view> choices) {
    return is_one_of(stems[first], choices) &&
           std::count(stems.begin() + first, stems.begin() + first + 3, stems[first]) == 3 &&
           std::is_sorted(numbers.begin() + first, numbers.begin() + first + 3);
  };
  const std::initializer_list<std::string_view> plain{
      "", "v", "x", "y", "s", "c", "var", "col", "column", "field", "state", "states"};
  return (all_are(0, plain) && all_are(3, {stems[0]})) ||
         (all_are(0, {"r", "x", "p", "pos", "position"}) && all_are(3, {"v", "vel", "velocity"}));
}

}  // namespace

StateColumns find_state_columns(const Table& table) {
  using Kind = StateColumns::Kind;
  const Candidates named(table);
  const auto accept = [&](Kind kind, const Columns& columns) {
    refuse_other_frames(table, columns);
    return StateColumns{kind, columns};
  };
  if (const auto columns = named.all_of({x, y, z, vx, vy, vz})) {
    return accept(Kind::cartesian, *columns);
  }
  const auto is_drag_term = [](const std::string& name) { return name_key(name) == "bstar"; };
  if (std::any_of(table.names().begin(), table.names().end(), is_drag_term)) {
    fail(table.file(), "these are a TLE's mean elements; turn them into states with SGP4");
  }
  if (const auto columns = named.all_of({a, e, i, raan, argp, nu})) {
    return accept(Kind::true_anomaly, *columns);
  }
  if (const auto columns = named.all_of({a, e, i, raan, argp, mean})) {
    return accept(Kind::mean_anomaly, *columns);
  }

  // Without a header, a seventh column that counts the rows could also be times.
  Columns data = data_columns(table, 7);
  const auto is_aside = [&](std::size_t column) {
    return names_time(table.names()[column]) || names_label(table.names()[column]);
  };
  data.erase(std::remove_if(data.begin(), data.end(), is_aside), data.end());
  if (data.size() == 6 && only_numbers_them(table, data)) return {Kind::cartesian, data};
  if (!has_header(table)) {
    throw Error(table.where(0) + ": " + counted(table.columns(), "column") +
                ", but states need 6, or a header that names x, y, z, vx, vy and vz" +
                (table.columns() == 7 ? "; the first could be times or row numbers" : ""));
  }
  refuse_other_frames(table, data);
  int missing = 0;
  while (missing < 6 && named.has(missing)) ++missing;
  fail(table.file(),
       "states need x, y, z, vx, vy and vz, or a, e, i, raan, argp and nu or M, but " +
           describe_names(table) +
           (missing > 0 && missing < 6 ? std::string(", and no ") + state_component(missing) : ""));
}

}  // namespace pairfold::io::detail
