#include "peer.hpp"

#include <sched.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <thread>

namespace pairfold::perf {

std::optional<std::string> run_script(const std::string& script, const std::string& arguments) {
  if (mode().quick || std::getenv("PAIRFOLD_PYTHON") == nullptr) return {};
  // Paths reach the shell as variables, so that it reads none of their characters.
  setenv("PAIRFOLD_SCRIPT", (PAIRFOLD_PERF_FOLDER "/" + script).c_str(), 1);
  const std::string command =
      R"(unset OMP_PROC_BIND OMP_PLACES; "$PAIRFOLD_PYTHON" -B "$PAIRFOLD_SCRIPT" )" + arguments;
  FILE* output = nullptr;
  // A child of this thread would inherit the one core to which OMP_PROC_BIND ties it.
  std::thread([&] {
    cpu_set_t all;
    std::memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    output = popen(command.c_str(), "r");  // NOLINT(cert-env33-c)
  }).join();
  if (output == nullptr) return {};
  std::string text;
  for (int c = std::fgetc(output); c != EOF; c = std::fgetc(output)) text += static_cast<char>(c);
  if (pclose(output) != 0) return {};
  return text;
}

double value_in(const std::string& output, const std::string& name) {
  return std::stod(output.substr(output.rfind(name + '=') + name.size() + 1));
}

Rival python_peer(const std::string& name, const std::string& script,
                  const std::string& arguments) {
  return {name, [=]() -> std::optional<double> {
            const std::optional<std::string> output = run_script(script, arguments);
            if (!output) return {};
            return value_in(*output, "seconds");
          }};
}

Handover::Handover() {
  std::string name = std::filesystem::temp_directory_path() / "pairfold-perf-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  folder_ = name;
  setenv("PAIRFOLD_HANDOVER", name.c_str(), 1);
}

Handover::~Handover() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

}  // namespace pairfold::perf
