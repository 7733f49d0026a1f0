#pragma once

#include <memory>

namespace pairfold {

namespace detail::far_field {
struct Plan;
}  // namespace detail::far_field

/// What pairfold::approximate_sum works out without the weights. A later call uses again
/// whatever still suits its positions, its formula and its tolerance, and replaces the rest.
/// It holds only host memory. Use it in one call at a time.
class FarFieldPlan {
 public:
  FarFieldPlan();
  ~FarFieldPlan();
  FarFieldPlan(FarFieldPlan&&) noexcept;
  FarFieldPlan& operator=(FarFieldPlan&&) noexcept;

 private:
  friend struct detail::far_field::Plan;
  std::unique_ptr<detail::far_field::Plan> plan_;
};

}  // namespace pairfold
