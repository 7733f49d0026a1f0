#include "ensemble.hpp"

namespace pairfold::operations {

const OptionTable<SampleOptions>& samples_table() {
  using O = SampleOptions;
  static const auto table =
      OptionTable<O>()
          .list("sample_times", &O::sample_times,
                "Also give the states at these times, in any order and also before the start")
          .flag("--times")
          .form("T1,T2,...")
          .add("sample_interval", &O::sample_interval, positive,
               "Or at this interval from the start")
          .flag("--every")
          .only("without `sample_times`", [](const O& o) { return o.sample_times.empty(); });
  return table;
}

void require_result_rows(const Request& request, const char* name, double rows) {
  constexpr double most_rows = 1e7;
  if (rows <= most_rows) return;
  request.refuse(name, "would need " + io::format_number(rows) + " rows, over the limit of " +
                           io::format_number(most_rows));
}

std::vector<double> sample_times_in(Request& request, Interval interval, std::int64_t rows) {
  const SampleOptions options = samples_table().read(request);
  const double from = interval.from;
  const double way = interval.to < from ? -1 : 1;
  for (const double time : options.sample_times) {
    if (way * time <= way * interval.to) continue;
    request.refuse("sample_times", "has " + io::format_number(time) + ", which is past the end");
  }
  if (!options.sample_interval) return options.sample_times;
  // The slack keeps the end when the interval divides the span but for rounding.
  const double step = *options.sample_interval;
  const double count = std::floor(way * (interval.to - from) / step * (1 + 1e-14)) + 1;
  require_result_rows(request, "sample_interval",
                      count * static_cast<double>(std::max<std::int64_t>(rows, 1)));
  std::vector<double> times;
  times.reserve(static_cast<std::size_t>(count));
  for (int n = 0; n < count; ++n) {
    times.push_back(way * std::min(way * from + n * step, way * interval.to));
  }
  return times;
}

// The scripts look up each status among the names, which is quicker than passing a text for each.
void set_outcomes(Request& request, const std::vector<Outcome>& outcomes) {
  std::vector<std::string> names;
  std::vector<std::int32_t> statuses;
  std::vector<bool> succeeded;
  for (const Outcome& outcome : outcomes) {
    statuses.push_back(static_cast<std::int32_t>(outcome.status));
    while (static_cast<std::int32_t>(names.size()) <= statuses.back())
      names.emplace_back(name_of(static_cast<Outcome::Status>(names.size())));
    succeeded.push_back(outcome.succeeded());
  }
  request.set("status", array_of(statuses));
  request.set("status_names", std::move(names));
  request.set("succeeded", array_of(succeeded));
  request.set("time", member_array(outcomes, &Outcome::time));
  request.set("segments", member_array(outcomes, &Outcome::segments));
  request.set("iterations", member_array(outcomes, &Outcome::iterations));
}

}  // namespace pairfold::operations
