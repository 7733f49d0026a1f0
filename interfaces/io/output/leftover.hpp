// What must not outlast the process, even if a signal ends it.
#pragma once

#include <sys/types.h>

#include <csignal>

namespace pairfold::io::detail {

/// While one lives, the handler of a signal waits, on whichever thread it runs. Its owner must not
/// allocate, because that thread may have been stopped inside the allocator. They do not nest.
class SignalsHeld {
 public:
  SignalsHeld();
  ~SignalsHeld();
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  SignalsHeld(SignalsHeld&&) = delete;
  SignalsHeld& operator=(SignalsHeld&&) = delete;

 private:
  sigset_t old_mask_{};
};

/// A file that is removed, or a child that is ended, by the destructor or else by a signal's
/// handler. Change the members only while signals are held.
class Leftover {
 public:
  Leftover();
  ~Leftover();
  Leftover(const Leftover&) = delete;
  Leftover& operator=(const Leftover&) = delete;
  Leftover(Leftover&&) = delete;
  Leftover& operator=(Leftover&&) = delete;

  /// The handler: clears them all away, and ends the process by that signal.
  static void end_process(int signal);

  const char* file = nullptr;
  pid_t process = 0;

 private:
  void clear_away() const;

  Leftover* next_ = nullptr;
};

}  // namespace pairfold::io::detail
