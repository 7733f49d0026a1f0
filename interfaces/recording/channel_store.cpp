#include "channel_store.hpp"

#include <algorithm>
#include <numeric>

namespace pairfold::io {
namespace {

class ArrayStore : public ChannelStore {
 public:
  ArrayStore(std::unique_ptr<StoredArray> array, Shape axes)
      : array_(std::move(array)), axes_(std::move(axes)), order_(axes_.size()) {
    for (std::size_t k = 0; k < axes_.size(); ++k) {
      shape.push_back(array_->shape[axes_[k]]);
      order_[axes_[k]] = k;
    }
    is_iq =
        array_->is_complex || (array_->shape.size() > axes_.size() && array_->shape.back() == 2);
    type = is_iq ? std::max(array_->type, SampleType::float32) : array_->type;
  }

  FrameBlock read(std::size_t first, std::size_t count, SampleType as) override {
    Shape start(array_->shape.size());
    Shape box = array_->shape;
    Shape extents = shape;
    start[axes_.back()] = first;
    box[axes_.back()] = extents.back() = count;
    FrameBlock block(as, is_iq, extents, order_);
    array_->read(start, box, as, block.values.get());
    return block;
  }

 private:
  std::unique_ptr<StoredArray> array_;
  Shape axes_;
  Shape order_;
};

}  // namespace

FrameBlock::FrameBlock(SampleType sample_type, bool iq, Shape shape, const Shape& order)
    : type(sample_type), is_iq(iq), extents(std::move(shape)), strides(extents.size()) {
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    strides[*axis] = size;
    size *= extents[*axis];
  }
  values = {operator new(size*(is_iq ? 2 : 1) * bytes_of(type)),
            [](void* numbers) { operator delete(numbers); }};
}

std::unique_ptr<ChannelStore> store_of(std::unique_ptr<StoredArray> array) {
  Shape axes(array->shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  if (array->column_major) std::reverse(axes.begin(), axes.end());
  return store_of(std::move(array), std::move(axes));
}

std::unique_ptr<ChannelStore> store_of(std::unique_ptr<StoredArray> array, Shape axes) {
  return std::make_unique<ArrayStore>(std::move(array), std::move(axes));
}

}  // namespace pairfold::io
