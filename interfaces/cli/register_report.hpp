// What `register` shows of its result.
#pragma once

#include <pairfold/io/plot.hpp>
#include <pairfold/io/table.hpp>
#include <pairfold/registration_types.hpp>

#include <string>
#include <vector>

namespace pairfold::cli {

/// A few lines: the sizes, the iterations, sigma, and the motion in words.
std::string summary(const io::Table& fixed, const io::Table& moving, Motion motion,
                    const Registration& result);

/// The two sets before and after, along the two axes in which the fixed points spread most.
std::vector<io::Panel> before_and_after(const io::Table& fixed, const io::Table& moving,
                                        const io::Table& moved);

/// The columns `other` and "probability".
io::Table match_table(const std::string& other, const std::vector<Match>& matches);

}  // namespace pairfold::cli
