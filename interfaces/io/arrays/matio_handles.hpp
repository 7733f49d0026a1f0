#pragma once

#include <matio.h>

#include <memory>

namespace pairfold::io::detail {

struct MatioDeleter {
  void operator()(mat_t* file) const { Mat_Close(file); }
  void operator()(matvar_t* variable) const { Mat_VarFree(variable); }
};
using MatioFile = std::unique_ptr<mat_t, MatioDeleter>;
using MatioVariable = std::unique_ptr<matvar_t, MatioDeleter>;

}  // namespace pairfold::io::detail
