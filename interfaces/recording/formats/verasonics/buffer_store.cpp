#include "workspace.hpp"

#include <algorithm>

namespace pairfold::io::verasonics {
namespace {

class BufferStore : public ChannelStore {
 public:
  BufferStore(std::unique_ptr<StoredArray> buffer, BufferLayout layout)
      : buffer_(std::move(buffer)), layout_(std::move(layout)) {
    is_iq = layout_.samples == Samples::pairs;
    type = is_iq ? std::max(buffer_->type, SampleType::float32) : buffer_->type;
    const std::size_t rows = layout_.rows;
    const std::size_t waves = layout_.columns.size();
    repeats_ = layout_.first_rows.size() / waves;
    shape = {is_iq ? rows / 2 : rows * (layout_.samples == Samples::interleaved ? 2 : 1), 0, waves,
             repeats_ * layout_.frames.size()};
    for (const auto& columns : layout_.columns) shape[1] = std::max(shape[1], columns.size());

    // Lanczos's kernel, to read Q at the times of I.
    const auto sinc = [](double x) { return x == 0 ? 1 : std::sin(M_PI * x) / (M_PI * x); };
    for (std::size_t k = 0; k < taps_.size(); ++k) {
      const double offset = static_cast<double>(k) - reach + layout_.pair_skew;
      taps_[k] = sinc(offset) * sinc(offset / reach);
    }
  }

  FrameBlock read(std::size_t first, std::size_t count, SampleType as) override {
    FrameBlock block(as, is_iq, {shape[0], shape[1], shape[2], count}, {3, 2, 1, 0});
    block.visit([&](auto* next) {
      for (std::size_t frame = first, end = first + count; frame < end;) {
        const std::size_t repeat = frame % repeats_;
        const std::size_t taken = std::min(repeats_ - repeat, end - frame);
        next =
            read_waves(frame / repeats_, repeat * shape[2], (repeat + taken) * shape[2], as, next);
        frame += taken;
      }
    });
    return block;
  }

 private:
  using Samples = BufferLayout::Samples;
  static constexpr std::size_t reach = 6;

  /// In one read, since a compressed buffer is quick only forwards.
  template <class Number>
  Number* read_waves(std::size_t frame, std::size_t from, std::size_t to, SampleType as,
                     Number* next) {
    const std::size_t low = std::min(layout_.first_rows[from][0], layout_.first_rows[from][1]);
    const std::size_t rows =
        std::max(layout_.first_rows[to - 1][0], layout_.first_rows[to - 1][1]) + layout_.rows - low;
    const Shape start{layout_.frames[frame], 0, low};
    const Shape box{1, buffer_->shape.end()[-2], rows};
    const std::size_t rank = buffer_->shape.size();
    std::vector<Number> stored(box[1] * rows);
    buffer_->read({start.end() - rank, start.end()}, {box.end() - rank, box.end()}, as,
                  stored.data());
    const std::size_t numbers = shape[0] * (is_iq ? 2 : 1);
    for (std::size_t wave = from; wave < to; ++wave) {
      const std::vector<std::size_t>& columns = layout_.columns[wave % shape[2]];
      const auto [even, odd] = layout_.first_rows[wave];
      for (const std::size_t column : columns) {
        unpack(&stored[column * rows + even - low], &stored[column * rows + odd - low], next);
        next += numbers;
      }
      next = std::fill_n(next, (shape[1] - columns.size()) * numbers, 0);
    }
    return next;
  }

  template <class Number>
  void unpack(const Number* rows, const Number* other_rows, Number* record) const {
    if (layout_.samples == Samples::plain) {
      std::copy_n(rows, shape[0], record);
    } else if (layout_.samples == Samples::interleaved) {
      for (std::size_t n = 0; n < shape[0]; ++n)
        record[n] = n % 2 == 0 ? rows[n / 2] : other_rows[n / 2];
    } else {
      for (std::size_t n = 0; n < shape[0]; ++n) {
        double late = 0;
        for (std::size_t m = n - std::min(n, reach); m < std::min(n + reach, shape[0]); ++m) {
          late += taps_[m + reach - n] * rows[2 * m + 1];
        }
        record[2 * n] = rows[2 * n];
        record[2 * n + 1] = -late;
      }
    }
  }

  std::unique_ptr<StoredArray> buffer_;
  BufferLayout layout_;
  std::size_t repeats_;  // The frames in one of the buffer's.
  std::array<double, 2 * reach> taps_{};
};

}  // namespace

std::unique_ptr<ChannelStore> buffer_store(std::unique_ptr<StoredArray> buffer,
                                           BufferLayout layout) {
  return std::make_unique<BufferStore>(std::move(buffer), std::move(layout));
}

}  // namespace pairfold::io::verasonics
