// What a piece of work asks of the device. These counts are the same on a GPU as on a device that
// only stands in for one.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pairfold/backends/queue.hpp>

namespace pairfold::reference {

struct Launch {
  std::string kernel;
  std::int64_t threads = 0;  ///< 0 for a kernel of another library
  double seconds = 0;
};

struct Counts {
  /// A Fourier transform is one launch, however many passes it takes.
  std::vector<Launch> launches;
  /// Only those with work outstanding, since the others return at once.
  int waits = 0;
  std::int64_t bytes_to_device = 0;
  std::int64_t bytes_to_host = 0;
  int allocations = 0;

  /// The launch with the fewest threads that does real work: with its repeats, it takes a twentieth
  /// of the time or more.
  Launch narrowest() const {
    std::map<std::pair<std::int64_t, std::string>, double> by_width;
    double total = 0;
    for (const auto& [kernel, threads, seconds] : launches) {
      if (threads > 0) by_width[{threads, kernel}] += seconds;
      total += seconds;
    }
    for (const auto& [launch, seconds] : by_width) {
      if (20 * seconds >= total) return {launch.second, launch.first, seconds};
    }
    return {};
  }
};

/// Listens to Kokkos Tools and to pairfold's queue while it lives. It fences around each launch.
class Counter : backends::QueueObserver {
 public:
  Counter() {
    namespace tools = Kokkos::Tools::Experimental;
    active = this;
    backends::queue_observer = this;
    const auto begin = [](const char* name, std::uint32_t, std::uint64_t*) { active->begin(name); };
    const auto end = [](std::uint64_t) { active->end(); };
    tools::set_begin_parallel_for_callback(begin);
    tools::set_begin_parallel_scan_callback(begin);
    tools::set_begin_parallel_reduce_callback(begin);
    tools::set_end_parallel_for_callback(end);
    tools::set_end_parallel_scan_callback(end);
    tools::set_end_parallel_reduce_callback([](std::uint64_t) {
      active->end();
      active->host_waits();  // for the result
    });
    tools::set_begin_deep_copy_callback([](Place to, const char*, const void*, Place from,
                                           const char*, const void*, std::uint64_t bytes) {
      active->outstanding_ = true;
      if (is_host(to) == is_host(from)) return;
      Counts& counts = active->counts_;
      (is_host(to) ? counts.bytes_to_host : counts.bytes_to_device) +=
          static_cast<std::int64_t>(bytes);
    });
    tools::set_allocate_data_callback([](Place place, const char*, const void*, std::uint64_t) {
      if (!is_host(place)) ++active->counts_.allocations;
    });
  }

  ~Counter() override {
    Kokkos::Tools::Experimental::set_callbacks({});
    backends::queue_observer = nullptr;
  }
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;

  const Counts& counts() const { return counts_; }

 private:
  using Place = Kokkos::Tools::SpaceHandle;
  static bool is_host(const Place& place) { return std::string_view(place.name) == "Host"; }

  void next_launch_has(std::int64_t threads) override { threads_ = threads; }
  void host_waits() override { counts_.waits += std::exchange(outstanding_, false) ? 1 : 0; }

  void begin(std::string_view name) {
    const std::int64_t threads = std::exchange(threads_, 0);
    if (name != "pairfold::fft::pass") counts_.launches.push_back({std::string(name), threads});
    outstanding_ = true;
    Kokkos::fence();
    timer_.reset();
  }

  void end() {
    Kokkos::fence();
    counts_.launches.back().seconds += timer_.seconds();
  }

  static inline Counter* active = nullptr;  // the callbacks are plain functions
  Counts counts_;
  std::int64_t threads_ = 0;
  bool outstanding_ = false;
  Kokkos::Timer timer_;
};

inline Counts counts_of(const std::function<void()>& work) {
  const Counter counter;
  work();
  return counter.counts();
}

}  // namespace pairfold::reference
