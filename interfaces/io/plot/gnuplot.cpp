#include "gnuplot.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>
#include "io/output/leftover.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace pairfold::io::detail {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void cannot_run(const std::filesystem::path& plot, int error) {
  fail(plot, std::string("cannot run gnuplot: ") + std::strerror(error));
}

File owned(const std::filesystem::path& plot, std::FILE* file) {
  if (file == nullptr) cannot_run(plot, errno);
  return File(file);
}

std::string read_to_end(std::FILE* file) {
  std::string bytes;
  std::array<char, 1 << 14> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
    bytes.append(block.data(), count);
  }
  return bytes;
}

/// A gnuplot that does not outlive this object, or a signal that ends the process.
class Gnuplot {
 public:
  Gnuplot(const std::filesystem::path& plot, const File& input, const File& output,
          const File& messages) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(messages.get()), STDERR_FILENO);
    const int error = start(actions);
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT) {
      fail(plot, "plots need gnuplot, which is not on the PATH; Debian's package is gnuplot-nox");
    }
    if (error != 0) cannot_run(plot, error);
  }

  /// Waits for its end, but leaves it to be reaped, so that no other process can take its number.
  bool succeeds() const {
    siginfo_t end{};
    while (::waitid(P_PID, static_cast<id_t>(child_.process), &end, WEXITED | WNOWAIT) != 0) {
      if (errno != EINTR) return false;
    }
    return end.si_code == CLD_EXITED && end.si_status == 0;
  }

 private:
  int start(const posix_spawn_file_actions_t& actions) {
    std::string program = "gnuplot";
    std::string no_start_up_file = "--default-settings";
    const std::array<char*, 3> arguments{program.data(), no_start_up_file.data(), nullptr};
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const SignalsHeld held;
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, program.c_str(), &actions, &attributes, arguments.data(), environ);
    if (error == 0) child_.process = child;
    posix_spawnattr_destroy(&attributes);
    return error;
  }

  Leftover child_;
};

// gnuplot echoes the failed command first, and ends with the cause.
std::string last_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("\r\n ") + 1);
  return std::string(trim(text.substr(text.find_last_of('\n') + 1)));
}

}  // namespace

// gnuplot expands backquotes and macros before it reads escapes. Digits are escaped too, because
// one that followed an escape would become part of it.
std::string gnuplot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    std::array<char, 5> octal{};
    std::snprintf(octal.data(), octal.size(), "\\%03o", byte < ' ' ? ' ' : byte);
    quoted += octal.data();
  }
  return quoted + '"';
}

// Only the picture comes through a pipe, so that neither side can wait for the other, and so that
// a full disk cannot cut it short unnoticed.
std::string run_gnuplot(const std::filesystem::path& plot, std::string_view script) {
  const File input = owned(plot, std::tmpfile());
  if (std::fwrite(script.data(), 1, script.size(), input.get()) != script.size() ||
      std::fseek(input.get(), 0, SEEK_SET) != 0) {
    cannot_run(plot, errno);
  }
  const File messages = owned(plot, std::tmpfile());
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) cannot_run(plot, errno);
  const File from_gnuplot = owned(plot, ::fdopen(ends[0], "r"));
  const Gnuplot gnuplot(plot, input, owned(plot, ::fdopen(ends[1], "w")), messages);

  std::string output = read_to_end(from_gnuplot.get());
  if (!gnuplot.succeeds()) {
    std::fseek(messages.get(), 0, SEEK_SET);
    const std::string cause = last_line(read_to_end(messages.get()));
    fail(plot, cause.empty() ? "gnuplot failed" : "gnuplot failed: " + cause);
  }
  return output;
}

}  // namespace pairfold::io::detail
