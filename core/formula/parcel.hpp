#pragma once

#include <cstring>
#include <map>
#include <vector>

#include <pairfold/arena.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::formula {

/// Some vectors on the device, in one copy and so for one wait.
class Parcel {
 public:
  template <class... Ts>
  explicit Parcel(Arena& arena, const std::vector<Ts>&... vectors) {
    (pack(vectors), ...);
    sent_ = arena.lend(words_).data();
  }

  /// The copy of one of them.
  template <class T>
  Span<const T, 1> operator()(const std::vector<T>& vector) const {
    return {reinterpret_cast<const T*>(sent_ + starts_.at(&vector)),
            {static_cast<std::int64_t>(vector.size())}};
  }

 private:
  using Word = std::uint64_t;

  template <class T>
  void pack(const std::vector<T>& vector) {
    const std::size_t start = starts_[&vector] = words_.size();
    words_.resize(start + detail::divide_up(vector.size() * sizeof(T), sizeof(Word)));
    if (!vector.empty()) std::memcpy(&words_[start], vector.data(), vector.size() * sizeof(T));
  }

  std::vector<Word> words_;
  std::map<const void*, std::size_t> starts_;
  const Word* sent_;
};

}  // namespace pairfold::formula
