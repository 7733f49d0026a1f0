#pragma once

namespace pairfold::perf {

void add_all_forces_benchmark();
void add_product_benchmarks();
void add_separate_call_benchmarks();

}  // namespace pairfold::perf
