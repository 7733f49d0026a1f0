#pragma once

#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/table.hpp>
#include <pairfold/reference/matrix.hpp>

#include <string>

namespace pairfold::test {

/// Runs the built `pairfold` through the shell, in the test's folder.
class Program : public ScratchFolder {
 protected:
  struct Outcome {
    int status = 0;
    std::string output;
    std::string messages;
  };

  /// `set_up` is shell commands to run first.
  Outcome run(const std::string& arguments, const std::string& set_up = "true") const;

  /// The table on standard output, from a run that must succeed in silence.
  io::Table result(const std::string& arguments) const;

  /// The same from a run that may warn.
  io::Table result_despite_warnings(const std::string& arguments) const;

  /// Expects exit status 2, no output, no new file, and one line that contains `message`.
  void expect_refused(const std::string& arguments, const std::string& message,
                      const std::string& set_up = "true") const;

  /// Shell words that come before the program's name.
  std::string launcher;
};

std::string shell_word(const std::filesystem::path& path);

/// A file under tests/data.
std::filesystem::path generated_case(const std::string& name);

}  // namespace pairfold::test
