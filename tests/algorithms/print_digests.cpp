#include <iostream>
#include <string_view>

#include <pairfold/runtime.hpp>

#include "every_call.hpp"

int main() {
  const pairfold::Runtime runtime;
  for (const pairfold::test::Job& job : pairfold::test::every_call()) {
    job.run({});
    std::cout << job.name << ' ' << std::hash<std::string>{}(job.output_bytes()) << '\n';
  }
}
