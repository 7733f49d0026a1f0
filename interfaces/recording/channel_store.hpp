#pragma once

#include <pairfold/io/stored_array.hpp>

namespace pairfold::io {

/// Channel data in memory, in whichever order the file gave it.
struct FrameBlock {
  /// Uninitialised. `order` lists the axes from the slowest to the fastest.
  FrameBlock(SampleType sample_type, bool iq, Shape shape, const Shape& order);

  /// Calls `function` with a pointer to the numbers, of which an IQ value has two.
  template <class Function>
  void visit(const Function& function) const {
    with_sample_type(type, [&](auto one) { function(static_cast<decltype(one)*>(values.get())); });
  }

  SampleType type;
  bool is_iq;
  Shape extents;
  Shape strides;  ///< In values.
  std::size_t size = 1;
  std::shared_ptr<void> values;
};

/// Channel data in a file.
class ChannelStore {
 public:
  ChannelStore() = default;
  virtual ~ChannelStore() = default;
  ChannelStore(const ChannelStore&) = delete;
  ChannelStore& operator=(const ChannelStore&) = delete;

  /// A part of the last axis, in numbers of `type` or wider ones.
  virtual FrameBlock read(std::size_t first, std::size_t count, SampleType as) = 0;

  Shape shape;  ///< [sample, channel], and then waves or frames or both.
  SampleType type = SampleType::float64;
  bool is_iq = false;
};

/// An array whose axes are in that order, as its writer lists them.
std::unique_ptr<ChannelStore> store_of(std::unique_ptr<StoredArray> array);

/// `axes` has the array's axis for the samples, for the channels and so on. One further axis of the
/// array, its last, holds one number of RF or the two of IQ.
std::unique_ptr<ChannelStore> store_of(std::unique_ptr<StoredArray> array, Shape axes);

/// Of RF, as a share of the sampling frequency: the middle of the band in which the echoes are
/// within 6 dB of their strongest. It is 0 if there are none.
double centre_of_band(const FrameBlock& rf);

}  // namespace pairfold::io
