#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <memory>
#include <typeinfo>

#include <pairfold/backends/shape.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>

namespace pairfold::detail {

/// The memory of one execution space instance, with the space's type hidden.
struct Memory {
  const std::type_info& space_type;
  Reach reach;
  bool on_host;

  Memory(const std::type_info& type, Reach reached, bool host)
      : space_type(type), reach(reached), on_host(host) {}
  virtual ~Memory() = default;
  virtual std::shared_ptr<void> allocate(std::size_t bytes) const = 0;
  virtual void copy_in(void* to, const void* from, std::size_t bytes) const = 0;
  virtual void copy_out(void* to, const void* from, std::size_t bytes) const = 0;
  virtual void wait() const = 0;
};

template <class ExecutionSpace>
class MemoryOf final : public Memory {
  using Own = typename ExecutionSpace::memory_space;

 public:
  explicit MemoryOf(const ExecutionSpace& space)
      : Memory(typeid(Own), Reach::of<Own>(), backends::runs_on_host<ExecutionSpace>),
        space_(space) {}

  std::shared_ptr<void> allocate(std::size_t bytes) const override {
    const auto view = std::make_shared<Kokkos::View<char*, Own>>(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "pairfold::workspace"), bytes);
    return {view, view->data()};
  }
  void copy_in(void* to, const void* from, std::size_t bytes) const override {
    copy<Own, Kokkos::HostSpace>(to, from, bytes);
  }
  void copy_out(void* to, const void* from, std::size_t bytes) const override {
    copy<Kokkos::HostSpace, Own>(to, from, bytes);
  }
  void wait() const override { backends::wait(space_); }

 private:
  template <class To, class From>
  void copy(void* to, const void* from, std::size_t bytes) const {
    if (bytes == 0) return;
    Kokkos::deep_copy(
        space_, Kokkos::View<char*, To, Kokkos::MemoryUnmanaged>(static_cast<char*>(to), bytes),
        Kokkos::View<const char*, From, Kokkos::MemoryUnmanaged>(static_cast<const char*>(from),
                                                                 bytes));
    wait();
  }

  ExecutionSpace space_;
};

std::unique_ptr<const Memory> memory_of(const Space& space);

/// The library has compiled those of a Space, which spares each file Kokkos's copies.
template <class ExecutionSpace>
std::unique_ptr<const Memory> memory_of(const ExecutionSpace& space) {
  if constexpr (std::is_convertible_v<ExecutionSpace, Space>) {
    return memory_of(Space(space));
  } else {
    return std::make_unique<MemoryOf<ExecutionSpace>>(space);
  }
}

}  // namespace pairfold::detail
