#pragma once

#include <memory>

namespace pairfold {

namespace detail::far_field {
struct Plan;
class Attempts;
}  // namespace detail::far_field

/// What pairfold::approximate_sum works out from the positions alone. A call with new weights uses
/// it again; a call with other positions, or another tolerance, notices that and replaces it.
/// It holds only host memory. Use it in one call at a time.
class FarFieldPlan {
 public:
  FarFieldPlan();
  ~FarFieldPlan();
  FarFieldPlan(FarFieldPlan&&) noexcept;
  FarFieldPlan& operator=(FarFieldPlan&&) noexcept;

 private:
  friend class detail::far_field::Attempts;
  std::unique_ptr<detail::far_field::Plan> plan_;
};

}  // namespace pairfold
