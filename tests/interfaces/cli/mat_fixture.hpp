// Saves .mat files as MATLAB does, through matio alone.
#pragma once

#include <matio.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace pairfold::test {

using Fields = std::map<std::string, std::vector<double>>;

/// An int16 array called RF, in Fortran's order, and a struct called param of rows and of a note.
inline void save_must_file(const std::filesystem::path& path, std::vector<std::size_t> shape,
                           std::vector<std::int16_t> rf, Fields fields,
                           mat_ft version = MAT_FT_MAT5,
                           matio_compression compression = MAT_COMPRESSION_ZLIB) {
  std::vector<const char*> names{"note"};
  for (const auto& field : fields) names.push_back(field.first.c_str());
  std::size_t row[] = {1, 1};
  matvar_t* const param = Mat_VarCreateStruct("param", 2, row, names.data(), names.size());
  char note = 'x';
  Mat_VarSetStructFieldByName(param, "note", 0,
                              Mat_VarCreate(nullptr, MAT_C_CHAR, MAT_T_UINT8, 2, row, &note, 0));
  for (auto& [name, values] : fields) {
    row[1] = values.size();
    Mat_VarSetStructFieldByName(
        param, name.c_str(), 0,
        Mat_VarCreate(nullptr, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, row, values.data(), 0));
  }
  matvar_t* const data = Mat_VarCreate("RF", MAT_C_INT16, MAT_T_INT16,
                                       static_cast<int>(shape.size()), shape.data(), rf.data(), 0);
  mat_t* const file = Mat_CreateVer(path.c_str(), nullptr, version);
  for (matvar_t* variable : {param, data}) {
    Mat_VarWrite(file, variable, compression);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
}

}  // namespace pairfold::test
