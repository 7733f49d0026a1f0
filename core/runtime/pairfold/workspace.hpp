#pragma once

#include <cstddef>
#include <memory>
#include <typeinfo>
#include <vector>

namespace pairfold {

/// Temporary storage that calls share. It grows to fit, so a repeated call allocates nothing.
/// Use it on one execution space instance at a time, and destroy it before Kokkos is finalised.
class Workspace {
 public:
  /// The bytes held now.
  std::size_t bytes() const {
    std::size_t total = brief_.bytes;
    for (const Buffer& buffer : buffers_) total += buffer.bytes;
    return total;
  }

  Workspace() = default;
  ~Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  Workspace(Workspace&&) = default;
  Workspace& operator=(Workspace&&) = default;

 private:
  friend class Arena;

  struct Buffer {
    std::shared_ptr<void> data;
    const std::type_info* memory_space = &typeid(void);
    std::size_t bytes = 0;
  };

  std::vector<Buffer> buffers_;
  std::size_t in_use_ = 0;  // buffers are taken and returned like a stack
  Buffer brief_;            // for partial folds, which are large and come at any depth of the stack
};

}  // namespace pairfold
