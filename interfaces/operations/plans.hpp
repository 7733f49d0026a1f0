#pragma once

#include <any>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include <pairfold/error.hpp>

namespace pairfold::operations {

/// The objects that a front end holds by number.
class Plans {
 public:
  template <class Plan>
  std::int64_t keep(Plan plan) {
    plans_[++last_] = std::make_shared<Plan>(std::move(plan));
    return last_;
  }

  template <class Plan>
  Plan& at(std::int64_t handle) {
    const auto found = plans_.find(handle);
    auto* plan =
        found == plans_.end() ? nullptr : std::any_cast<std::shared_ptr<Plan>>(&found->second);
    if (plan == nullptr) throw Error("pairfold: the plan is of another kind, or no longer exists");
    return **plan;
  }

  void release(std::int64_t handle) { plans_.erase(handle); }

 private:
  std::map<std::int64_t, std::any> plans_;
  std::int64_t last_ = 0;
};

}  // namespace pairfold::operations
