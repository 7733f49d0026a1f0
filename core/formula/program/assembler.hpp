// Turns nodes into instructions.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "program.hpp"

namespace pairfold::formula {

/// The nodes that a table holds.
class ColumnList {
 public:
  int column_of(Id id);
  /// The first of neighbouring columns.
  int run_of(const std::vector<Id>& ids);
  const std::vector<Id>& nodes() const { return nodes_; }

 private:
  std::vector<Id> nodes_;
  std::unordered_map<Id, int> columns_;
  std::map<std::vector<Id>, int> runs_;
};

std::vector<Id> side_of(const Terms& terms, Id Term::*side);

/// The code that fills a table with these columns.
Code table_code(const Graph& graph, const std::vector<Id>& columns);

/// Writes the code for a block of pairs, and notes which columns it needs.
class PairAssembler {
 public:
  explicit PairAssembler(const Graph& graph) : graph_(graph) {}

  /// Computes a node if that has not been done.
  int operand(Id id);
  /// From now on a node stands for the result of this instruction.
  void define(Id id, Instruction instruction);
  void append(const Instruction& instruction) { instructions_.push_back(instruction); }
  /// Returns the operand that it makes.
  int append_result(const Instruction& instruction);
  void set_columns(Instruction& instruction, const Terms& terms);

  Code finish();

  ColumnList targets;
  ColumnList sources;

 private:
  void compute(Id id);
  int ready_operand(Id id);

  const Graph& graph_;
  std::vector<Instruction> instructions_;
  std::unordered_map<Id, int> results_;
};

}  // namespace pairfold::formula
