#include "session.hpp"

#include <utility>

#include <pairfold/build_info.hpp>
#include <pairfold/runtime.hpp>

#include "operations.hpp"

namespace pairfold::operations {
namespace {

void describe_build(Request& request) {
  const BuildInfo info = build_info();
  request.set("version", info.version);
  request.set("compiler", info.compiler);
  request.set("kokkos_version", info.kokkos_version);
  request.set("device_space", info.device_space);
  request.set("missing_device", info.missing_device);
  request.set("vector_unit", info.vector_unit);
  request.set("device_concurrency", scalar(info.device_concurrency));
}

const Operations& all_operations() {
  // Never destroyed, since a worker thread may outlive the statics.
  static const Operations* const all = [] {
    auto* merged = new Operations{{"build_info", {describe_build}}};
    for (const auto group : operation_groups) merged->merge(group());
    return merged;
  }();
  return *all;
}

const Operation& operation_named(const std::string& name) {
  const auto found = all_operations().find(name);
  if (found == all_operations().end())
    throw Error("pairfold: there is no call named \"" + name + '"');
  return found->second;
}

/// A call that needs more than this takes far longer than its allocations, so they are not kept.
constexpr std::size_t most_kept_bytes = std::size_t{256} << 20;

struct TrimAtEnd {
  Workspace& workspace;

  ~TrimAtEnd() {
    if (workspace.bytes() > most_kept_bytes) workspace = {};
  }
};

}  // namespace

struct Session::State {
  Runtime runtime{Runtime::WithoutDevice::use_host};
  Plans plans;
  Workspace workspace;
  /// For the first call's notes.
  std::string missing_device = build_info().missing_device;
};

Session::Session() : state_(std::make_unique<State>()) {}
Session::~Session() = default;

Results Session::perform(const std::string& operation, const Record& arguments,
                         const Caller& caller) {
  const TrimAtEnd trim{state_->workspace};
  Request request(operation, arguments, caller, state_->plans, state_->workspace);
  if (const std::string trouble = std::exchange(state_->missing_device, {}); !trouble.empty()) {
    request.note(trouble + ", so this ran on the host");
  }
  operation_named(operation).run(request);
  return request.finish();
}

void Session::release_plan(std::int64_t handle) { state_->plans.release(handle); }

const OptionList& options_of(const std::string& operation) {
  return operation_named(operation).options;
}

}  // namespace pairfold::operations
