#include "worker.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include <pairfold/error.hpp>

#include "arrays.hpp"
#include "session.hpp"

namespace pairfold::operations {

struct Task {
  std::string operation;
  Record arguments;
  Language language = Language::python;
  std::atomic<bool> cancelled = false;
  std::atomic<bool> claimed = false;  // by the worker, or by a cancellation that came first
  std::promise<Record> promise;
  std::future<Record> future = promise.get_future();
  int pipe_ends[2] = {-1, -1};
  Allocator allocate;
  std::packaged_task<void*()> errand;

  ~Task() { close(pipe_ends[0]); }

  enum class Signal : char { ended, errand };

  void send(Signal signal) const {
    [[maybe_unused]] const auto written = write(pipe_ends[1], &signal, 1);
  }

  Signal receive() const {
    Signal signal = Signal::ended;
    while (read(pipe_ends[0], &signal, 1) < 0 && errno == EINTR) continue;
    return signal;
  }

  /// For the worker, which may not call the interpreter itself.
  void* memory_from_caller(std::size_t bytes) {
    constexpr std::size_t cheaper_to_copy = 128 << 10;  // than to wake two threads
    if (!allocate || bytes <= cheaper_to_copy) return nullptr;
    errand = std::packaged_task<void*()>([this, bytes] { return allocate(bytes); });
    std::future<void*> memory = errand.get_future();
    send(Signal::errand);
    return memory.get();
  }

  void run_errands_until_end() {
    while (allocate && receive() == Signal::errand) std::exchange(errand, {})();
  }

  template <class Work>
  void end_with(const Work& work) {
    if (claimed.exchange(true)) return;
    try {
      promise.set_value(work());
    } catch (...) {
      promise.set_exception(std::current_exception());
    }
    // A byte rather than the end of the file, which a forked child's copy would hold back.
    send(Signal::ended);
    close(pipe_ends[1]);
  }
};

namespace {

[[noreturn]] Record refuse_to_start() { throw Cancelled("pairfold: the call was cancelled"); }

class Worker {
 public:
  /// Never destroyed: at exit, Kokkos's own statics may be gone already.
  static Worker& instance() {
    static auto* const worker = new Worker;
    return *worker;
  }

  void post(std::function<void(Session&)> step) {
    if (forked()) {
      throw std::runtime_error(
          "pairfold cannot run in a process that was forked after its first call, as its threads "
          "stayed behind; start processes with \"spawn\"");
    }
    const std::lock_guard lock(mutex_);
    if (stopping_) throw std::runtime_error("pairfold has shut down");
    if (!thread_.joinable()) {
      thread_ = std::thread([this] { serve(); });
      process_ = getpid();
    }
    steps_.push_back(std::move(step));
    wake_.notify_one();
  }

  bool stopping() const { return stopping_; }
  bool forked() const { return process_ != 0 && process_ != getpid(); }

  void stop() {
    if (forked()) return;
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
      wake_.notify_one();
    }
    if (thread_.joinable()) thread_.join();
  }

 private:
  void serve() {
    Session session;
    std::unique_lock lock(mutex_);
    for (;;) {
      wake_.wait(lock, [this] { return stopping_ || !steps_.empty(); });
      if (steps_.empty()) return;
      const auto step = std::move(steps_.front());
      steps_.pop_front();
      lock.unlock();
      step(session);
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void(Session&)>> steps_;
  std::atomic<bool> stopping_ = false;
  std::atomic<pid_t> process_ = 0;
  std::thread thread_;
};

/// A script stops at a result that is wrong, and is warned of one that is so only in part.
Record with_verdicts(Results results) {
  std::vector<std::string> failures;
  std::vector<std::string> doubts;
  for (Verdict& verdict : results.verdicts) {
    (verdict.level == Verdict::Level::wrong ? failures : doubts)
        .push_back(std::move(verdict.reason));
  }
  if (!results.verdicts.empty()) {
    results.values.push_back(
        {"verdict", std::vector<Record>{{{"failures", failures}, {"doubts", doubts}}}});
  }
  return std::move(results.values);
}

Record carry_out(Task& task, Session& session) {
  const auto go_on = [&task](double) { return !task.cancelled && !Worker::instance().stopping(); };
  if (!go_on(0)) refuse_to_start();
  const Caller caller{task.language, go_on,
                      [&task](std::size_t bytes) { return task.memory_from_caller(bytes); }};
  return with_verdicts(session.perform(task.operation, task.arguments, caller));
}

}  // namespace

AsyncCall::AsyncCall(std::string operation, Record arguments, Language language, Allocator allocate)
    : task_(std::make_shared<Task>()) {
  task_->operation = std::move(operation);
  task_->arguments = std::move(arguments);
  task_->language = language;
  task_->allocate = std::move(allocate);
  if (pipe(task_->pipe_ends) != 0) throw std::system_error(errno, std::generic_category());
  for (const int end : task_->pipe_ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  try {
    Worker::instance().post([task = task_](Session& session) {
      task->end_with([&] { return carry_out(*task, session); });
    });
  } catch (...) {
    cancel();
    throw;
  }
}

AsyncCall::~AsyncCall() {
  if (Worker::instance().forked()) return;
  cancel();
  if (!task_->future.valid()) return;
  task_->run_errands_until_end();
  task_->future.wait();
}

int AsyncCall::descriptor() const { return task_->pipe_ends[0]; }

void AsyncCall::cancel() {
  task_->cancelled = true;
  task_->end_with(refuse_to_start);
}

Record AsyncCall::result() {
  task_->run_errands_until_end();
  return task_->future.get();
}

void release_plan(std::int64_t handle) {
  Worker& worker = Worker::instance();
  if (worker.stopping() || worker.forked()) return;
  worker.post([handle](Session& session) { session.release_plan(handle); });
}

std::vector<Record> describe_options(const std::string& operation) {
  const char* const types[] = {"boolean", "whole", "number", "length",
                               "numbers", "word",  "text",   "object"};
  std::vector<Record> records;
  for (const Option& option : options_of(operation)) {
    records.push_back({{"name", option.name},
                       {"type", std::string(types[static_cast<int>(option.type)])},
                       {"help", option.help},
                       {"expectation", option.expectation()},
                       {"words", option.words},
                       {"required", scalar(option.required)},
                       {"default_json", option.default_json},
                       {"default_text", option.default_text},
                       {"condition", option.condition},
                       {"flag", option.flag},
                       {"form", option.form}});
  }
  return records;
}

void shut_down() { Worker::instance().stop(); }

}  // namespace pairfold::operations
