#include <pairfold/upload_queue.hpp>

namespace pairfold {

UploadQueue::UploadQueue(const Space& space)
    : space_(space), copy_(space.is_host() ? backends::SideCopy{} : backends::make_side_copy()) {}

UploadQueue::~UploadQueue() {
  space_.visit([](const auto& on) { backends::wait(on); });
}

Span<const char, 1> UploadQueue::upload_bytes(const void* values, std::size_t bytes) {
  const Options options{&buffers_[turn_]};
  Arena arena(space_, options);
  if (!copy_) return arena.lend(static_cast<const char*>(values), bytes);
  // The last wait has left this buffer idle, and the next one frees the other.
  const auto buffer = arena.take<char>(bytes);
  if (bytes > 0) copy_(buffer.data(), values, bytes);
  arena.wait();
  turn_ = 1 - turn_;
  return buffer;
}

}  // namespace pairfold
