// What `register` shows of its result.
#pragma once

#include "cli/run.hpp"

#include <pairfold/io/plot.hpp>
#include <pairfold/io/table.hpp>
#include <pairfold/registration_types.hpp>

#include <string>
#include <vector>

namespace pairfold::cli {

/// A few lines: the sizes, the iterations, sigma, the overlap, and the motion in words.
Names summary(const io::Table& fixed, const io::Table& moving, const std::string& motion,
              const Transform& transform, const Record& results);

/// The two sets before and after, along the two axes in which the fixed points spread most.
std::vector<io::Panel> before_and_after(const io::Table& fixed, const io::Table& moving,
                                        const io::Table& moved);

/// The columns `other` and "probability".
io::Table match_table(const std::string& other, const Record& matches);

}  // namespace pairfold::cli
