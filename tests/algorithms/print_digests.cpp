#include <iostream>
#include <string_view>

#include <pairfold/runtime.hpp>

#include "every_call.hpp"

int main() {
  const pairfold::Runtime runtime;
  for (const auto& make : pairfold::test::every_call()) {
    const pairfold::test::Job job = make();
    job.run({});
    std::cout << job.name << ' ' << std::hash<std::string>{}(job.output_bytes()) << '\n';
  }
}
