#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace pairfold {

/// Whether a result can be trusted, as far as its solver can tell.
struct Verdict {
  enum class Level {
    sound,
    uncertain,     ///< It rests on something that the input does not settle.
    partly_wrong,  ///< Some members of an ensemble failed. The others are sound.
    wrong          ///< It is not the answer to the question that was asked.
  };

  Level level = Level::sound;
  /// The cause and the remedy, unless the result is sound. Options are named in `backquotes`.
  std::string reason = {};
  /// The row of the main input that the reason is about, or -1.
  std::int64_t row = -1;

  static Verdict uncertain(std::string reason, std::int64_t row = -1) {
    return {Level::uncertain, std::move(reason), row};
  }
  static Verdict wrong(std::string reason, std::int64_t row = -1) {
    return {Level::wrong, std::move(reason), row};
  }

  bool is_sound() const { return level == Level::sound; }
  bool is_wrong() const { return level >= Level::partly_wrong; }
};

}  // namespace pairfold
