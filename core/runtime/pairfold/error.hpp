#pragma once

#include <stdexcept>

namespace pairfold {

/// Bad input. The message names the call, the argument and its value. No output has been touched.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A progress callback returned false. The call's outputs hold unspecified values.
class Cancelled : public Error {
 public:
  using Error::Error;
};

}  // namespace pairfold
