// A formula as operations on real numbers, each of which stands once.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <unordered_map>
#include <utility>
#include <vector>

#include <pairfold/formula_variable.hpp>

#include "operation.hpp"

namespace pairfold::formula {

/// A node's number, which is above those of its operands.
using Id = std::int32_t;

/// What a node's value varies with.
enum Level : std::uint8_t { uniform = 0, of_target = 1, of_source = 2, of_pair = 3 };

/// A number of the target, and one of the source.
using Term = std::pair<Id, Id>;
using Terms = std::vector<Term>;

/// Where an input is found. Part 1 is the imaginary part.
struct Place {
  int variable;
  int component;
  int part;
};

struct Node {
  Op op;
  Level level;
  std::array<Id, 3> operands =
      {};  ///< or an input's place; a list of terms is numbered in the last
  double value = 0;
  int height = 0;  ///< the longest chain of operations below it

  Place place() const { return {operands[0], operands[1], operands[2]}; }
  bool has_terms() const { return op >= Op::distance || op == Op::expanded_distance; }
};

/// Something that a formula cannot mean. The parser adds the place.
class Mistake : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Graph {
 public:
  static constexpr Id zero = 0;
  static constexpr Id one = 1;

  Graph();

  Id size() const { return static_cast<Id>(nodes_.size()); }
  /// A copy, since a reference would not outlast the next new node.
  Node operator[](Id id) const { return nodes_[id]; }
  const Terms& terms(Id id) const { return *lists_[nodes_[id].operands[2]]; }
  std::optional<double> constant_in(Id id) const;

  Id constant(double value);
  Id input(Place place, Level level);
  Id index(Level level) { return intern({Op::index, level}); }
  /// Folds constants, and leaves out a term of 0 or a factor of 1. A factor of 0 gives 0.
  Id make(Op op, Id a, Id b = zero, Id c = zero);
  Id make(Op op, const Terms& terms, Id a = zero, Id b = zero);

  Id add(Id a, Id b) { return make(Op::add, a, b); }
  Id subtract(Id a, Id b) { return make(Op::subtract, a, b); }
  Id multiply(Id a, Id b) { return make(Op::multiply, a, b); }
  Id divide(Id a, Id b) { return make(Op::divide, a, b); }
  Id select(Id condition, Id a, Id b) { return make(Op::select, condition, a, b); }
  Id scale(double factor, Id a) { return multiply(constant(factor), a); }
  Id square(Id a) { return multiply(a, a); }
  Id sign(Id a) { return subtract(make(Op::less, zero, a), make(Op::less, a, zero)); }
  /// Gathers squared differences into a distance, and products into a dot product.
  Id sum(const std::vector<Id>& addends);

  /// The operands of an `op` that joins a number of the target with one of the source.
  std::optional<Term> term_in(Id id, Op op) const;

  /// Calls visit(operand) for each, those in a list of terms too.
  template <class Visit>
  void for_each_operand(Id id, const Visit& visit) const {
    const Node node = nodes_[id];
    for (int k = 0; k < operand_count(node.op); ++k) visit(node.operands[k]);
    if (!node.has_terms()) return;
    for (const auto& [target, source] : terms(id)) {
      visit(target);
      visit(source);
    }
  }

  /// Which nodes some roots are made of.
  std::vector<bool> below(const std::vector<Id>& roots) const;

  /// A node of another graph, with the operands that `copies` has for its own.
  Id copy(const Graph& from, Id id, const std::vector<Id>& copies);

  /// From now on, asking for more than this many nodes, new or not, is a Mistake.
  void limit_work(std::int64_t operations) { work_left_ = operations; }
  void spend(std::int64_t operations);

  Graph(Graph&&) = default;
  Graph& operator=(Graph&&) = default;

 private:
  struct Hash {
    std::size_t operator()(const Node& node) const;
  };
  struct Same {
    bool operator()(const Node& a, const Node& b) const;
  };

  Id intern(const Node& node);
  std::optional<Id> shortcut(Op op, Id a, Id b, Id c);

  std::vector<Node> nodes_;
  std::unordered_map<Node, Id, Hash, Same> ids_;
  std::map<Terms, int> list_numbers_;
  std::vector<const Terms*> lists_;  // into list_numbers_, which is why a graph cannot be copied
  std::int64_t work_left_ = std::numeric_limits<std::int64_t>::max();
};

constexpr Level level_of(Variable::Role role) { return static_cast<Level>(role); }

}  // namespace pairfold::formula
