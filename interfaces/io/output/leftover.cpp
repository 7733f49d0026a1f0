#include "leftover.hpp"

#include <pairfold/io/outputs.hpp>

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

namespace pairfold::io {
namespace detail {
namespace {

// A handler cannot use a mutex.
std::atomic_flag busy = ATOMIC_FLAG_INIT;
Leftover* newest = nullptr;

void lock() {
  while (busy.test_and_set(std::memory_order_acquire)) ::poll(nullptr, 0, 1);
}

}  // namespace

SignalsHeld::SignalsHeld() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &old_mask_);
  lock();
}

SignalsHeld::~SignalsHeld() {
  busy.clear(std::memory_order_release);
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
}

Leftover::Leftover() {
  const SignalsHeld held;
  next_ = newest;
  newest = this;
}

Leftover::~Leftover() {
  const SignalsHeld held;
  clear_away();
  Leftover** link = &newest;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
}

void Leftover::clear_away() const {
  if (file != nullptr) ::unlink(file);
  // A host program may have reaped the child already.
  if (process == 0 || ::waitpid(process, nullptr, WNOHANG) != 0) return;
  ::kill(process, SIGKILL);
  while (::waitpid(process, nullptr, 0) < 0 && errno == EINTR) continue;
}

// It keeps the lock, so that no other thread can start another file.
void Leftover::end_process(int signal) {
  lock();
  for (const Leftover* one = newest; one != nullptr; one = one->next_) one->clear_away();
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  // A container's first process survives that.
  ::_exit(128 + signal);
}

}  // namespace detail

void guard_outputs_against_signals() {
  struct sigaction action {};
  action.sa_handler = detail::Leftover::end_process;
  sigfillset(&action.sa_mask);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2,
                           SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF}) {
    struct sigaction old {};
    // One that nohup ignores, or that a profiler handles, stays so.
    if (::sigaction(signal, nullptr, &old) == 0 && old.sa_handler == SIG_DFL) {
      ::sigaction(signal, &action, nullptr);
    }
  }
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace pairfold::io
