#pragma once

#include <pairfold/io/burns.hpp>
#include <pairfold/io/date.hpp>
#include <pairfold/io/table.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pairfold::io {

/// A vector that the file has nothing for is empty.
struct States {
  Table table;  ///< x, y, z, vx, vy, vz: in km and km/s if `states_units`, or else as they stand.
  std::vector<double> times = {};  ///< Each row's start in seconds, if the file has such a column.
  bool states_units = false;       ///< The header gives the units.
  bool converted = false;          ///< They were not km and km/s.

  /// The date of t = 0. With one, the states are in the GCRF.
  std::optional<Date> epoch = {};
  /// The file has something, such as dates, that counts only if it is read with an epoch.
  bool awaits_epoch = false;

  std::vector<std::string> ids = {};
  std::vector<std::string> names = {};   ///< Only beside ids.
  std::vector<double> drag = {};         ///< C_D A / m in m^2/kg
  std::vector<double> radiation = {};    ///< C_R A / m in m^2/kg
  std::vector<double> covariances = {};  ///< 6 x 6 for each row
  std::vector<Burn> burns = {};

  /// What was decided on the way, and what could not be obeyed.
  std::vector<std::string> notes = {};
  std::vector<std::string> warnings = {};
};

/// Reads orbital states: a CCSDS OPM or OEM, or a table, by the names in its header or else from 6
/// columns. Keplerian elements are turned into states with `mu`, in km^3/s^2. Times count from
/// `epoch` if it is given. docs/reference/formats.md lists the names and the units.
States read_states(const std::filesystem::path& path, double mu, std::optional<Date> epoch = {});

/// The same for a caller that needs the file's epoch to read its gravity field. `mu_at` is called
/// once.
States read_states(const std::filesystem::path& path,
                   const std::function<double(const std::optional<Date>&)>& mu_at,
                   std::optional<Date> epoch);

/// A 6 x 6 table, row-major, in km and km/s if its header has units.
std::vector<double> read_covariance(const std::filesystem::path& path);

/// "x" to "vz".
const char* state_component(std::size_t index);

/// The name of a column that holds an element of a 6 x 6 matrix, such as "cov_vx_y".
std::string element_name(const std::string& matrix, std::size_t row, std::size_t column);

}  // namespace pairfold::io
