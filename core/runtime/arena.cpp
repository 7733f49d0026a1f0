#include <pairfold/arena.hpp>

#include <pairfold/detail/checks.hpp>

namespace pairfold {

std::unique_ptr<const detail::Memory> detail::memory_of(const Space& space) {
  std::unique_ptr<const Memory> memory;
  space.visit([&](const auto& instance) {
    memory = std::make_unique<MemoryOf<std::decay_t<decltype(instance)>>>(instance);
  });
  return memory;
}

const Options& Arena::no_options() {
  static const Options none;
  return none;
}

Arena::~Arena() {
  workspace_.in_use_ = first_buffer_;
  if (own_.bytes() > 0) wait();
}

void* Arena::grown(Workspace::Buffer& buffer, std::size_t bytes) {
  if (bytes > 0 && (bytes > buffer.bytes || *buffer.memory_space != memory_->space_type)) {
    if (buffer.data) wait();  // an earlier kernel may still be using the old buffer
    buffer = {};
    buffer = {memory_->allocate(bytes), &memory_->space_type, bytes};
  }
  return buffer.data.get();
}

Options Arena::stage(double from, double to) {
  Options inner{&workspace_, {}, options_.communicator};
  if (options_.progress) {
    inner.progress = [&outer = options_.progress, from, to](double done) {
      return outer(done < 1 ? from + (to - from) * done : to);
    };
  }
  return inner;
}

Options Arena::part(std::int64_t number, std::int64_t parts) {
  return stage(static_cast<double>(number) / static_cast<double>(parts),
               static_cast<double>(number + 1) / static_cast<double>(parts));
}

std::int64_t first_not_finite(const Space& space, Span<const double, 1> values) {
  return space.visit([&](const auto& on) { return first_breach(on, values, detail::IsFinite{}); });
}

std::int64_t first_not_finite(const Space& space, Span<const float, 1> values) {
  return space.visit([&](const auto& on) { return first_breach(on, values, detail::IsFinite{}); });
}

}  // namespace pairfold
