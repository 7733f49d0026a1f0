// Dates, burns and what the files of orbits say, to and from records. It needs no Kokkos headers.
#pragma once

#include <pairfold/io/ephemeris.hpp>
#include <pairfold/io/states.hpp>

#include "operations/value.hpp"

namespace pairfold::operations {

class Arguments;

/// The argument `epoch`, if it is given.
std::optional<io::Date> epoch_in(Arguments& given);

/// The time that the text of the argument `name` gives, as a number of seconds or as a date.
double seconds_in(const Arguments& given, const std::string& name, const std::string& text,
                  const std::optional<io::Date>& epoch);

/// All that a file says beside the states themselves, which `propagate` takes as `stated`.
Record statement_of(const io::States& states);

/// From records, or from the file that the argument names.
std::vector<io::Burn> burns_in(Arguments& given, const std::string& name,
                               const std::optional<io::Date>& epoch);

/// Each member's samples in the results of `propagate`; or its end, if there are none.
std::vector<io::Ephemeris> ephemerides_in(Arguments& results);
std::vector<io::Ephemeris> ephemerides_in(const Record& results);

}  // namespace pairfold::operations
