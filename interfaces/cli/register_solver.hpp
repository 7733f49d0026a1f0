// Registration on host tables. Each function starts and stops Kokkos: a process calls only one.
#pragma once

#include <pairfold/io/table.hpp>
#include <pairfold/registration_types.hpp>

#include <vector>

namespace pairfold::cli {

struct Registered {
  Registration result;
  io::Table moved;
};

/// `weights` may be empty.
Registered solve_registration(const io::Table& fixed, const std::vector<double>& weights,
                              const io::Table& moving, RegistrationOptions options);

io::Table solve_transform(const Transform& transform, const io::Table& points);

}  // namespace pairfold::cli
