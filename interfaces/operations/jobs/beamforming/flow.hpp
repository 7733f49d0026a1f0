// Doppler for the operations that have a series of images.
#pragma once

#include <pairfold/beamforming.hpp>

#include "operations/request.hpp"

namespace pairfold::operations {

struct FlowOptions : DopplerOptions {
  std::optional<std::int64_t> ensemble;
};

const OptionTable<FlowOptions>& flow_table();

/// The names of the results. One that is null is not computed.
struct FlowResults {
  const char* velocity;
  const char* power;
};

/// `image` is [pixel, frame], and its pixels have these extents in the order of the language.
template <class Real>
void map_flow(Request& request, Span<const Complex<Real>, 2> image,
              const std::vector<std::int64_t>& extents, const Acquisition& acquisition,
              const FlowOptions& options, const FlowResults& names);

}  // namespace pairfold::operations
