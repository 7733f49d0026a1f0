// What a recording holds, as the arguments of operations. The command reads its own, to stream it.
#pragma once

#include "operations/value.hpp"
#include "recording/recording.hpp"

namespace pairfold::operations {

Record record_of(const Acquisition& acquisition, Language language);

/// [sample, channel, wave, frame], without a copy.
Array array_in(const io::FrameBlock& block);

}  // namespace pairfold::operations
