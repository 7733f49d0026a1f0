// The product is bound by memory. Teams write it in runs along its fastest axis, and the small
// operands are first copied so that they are contiguous along that axis too.
#include <pairfold/beamforming.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <pairfold/arena.hpp>
#include <pairfold/backends/streaming.hpp>
#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/constants.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/math.hpp>

namespace pairfold {
namespace {

enum Axis { sample_axis, channel_axis, pixel_axis };

/// Values computed between two streamed copies. A run's last ones read past its end and are
/// dropped.
constexpr int lanes = 32;
constexpr std::int64_t elements_per_team = 16384;
/// A smaller product is better left in the cache for its reader.
constexpr std::int64_t streaming_bytes = std::int64_t{32} << 20;

/// A factor of the product, indexed like it: with stride 0 along the axes that it lacks.
template <class Real>
using Operand = Span<Real, 3>;

template <class Real>
struct Operands {
  Operand<Real> real;
  Operand<Real> imaginary;
  Operand<Real> frequency;
  Operand<Real> delay;
};

template <class Real, class Shape, PhaseFactor Factor, bool FrameVaries>
struct ProductKernel {
  // All with their axes ordered from the slowest in memory to the fastest.
  Span<Complex<Real>, 3> product;
  Operand<Real> real;
  Operand<Real> imaginary;
  Operand<Real> steady;   // of frequency and delay, the one that is constant along a run
  Operand<Real> varying;  // and the other
  std::int64_t run_length;
  std::int64_t runs_per_team;
  bool multiply_into;
  bool streams;

  KOKKOS_FUNCTION std::int64_t runs_per_row() const {
    return detail::divide_up(product.extent(2), run_length);
  }
  KOKKOS_FUNCTION std::int64_t runs() const {
    return product.extent(0) * product.extent(1) * runs_per_row();
  }

  PAIRFOLD_INLINE static Complex<Real> times_factor(const Complex<Real>& data, Real turns) {
    if constexpr (Factor == PhaseFactor::exponential) {
      const SinCos<Real> phase = sincos_turns(turns);
      return data * Complex<Real>(phase.cos, phase.sin);
    } else {
      const Real angle = static_cast<Real>(2 * detail::pi) * turns;
      return {-angle * data.imag(), angle * data.real()};
    }
  }

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t number) const {
    const std::int64_t end = detail::smaller((number + 1) * runs_per_team, runs());
    for (std::int64_t run = number * runs_per_team; run < end; ++run) {
      const std::int64_t row = run / runs_per_row();
      write_run(team, row / product.extent(1), row % product.extent(1),
                run % runs_per_row() * run_length);
    }
    if (streams) backends::finish_streaming();
  }

  /// One row of every array.
  struct Row {
    Complex<Real>* out;
    std::int64_t stride;
    const Real* real;
    const Real* imaginary;
    const Real* varying;
    Real steady;

    PAIRFOLD_INLINE Complex<Real> value(std::int64_t at) const {
      const std::int64_t sample = FrameVaries ? at : 0;
      return times_factor({real[sample], imaginary[sample]}, steady * varying[at]);
    }
  };

  template <class Team>
  PAIRFOLD_INLINE void write_run(const Team& team, std::int64_t i, std::int64_t j,
                                 std::int64_t begin) const {
    const std::int64_t end = detail::smaller(begin + run_length, product.extent(2));
    const Row row{&product(i, j, 0),   product.stride(2), &real(i, j, 0),
                  &imaginary(i, j, 0), &varying(i, j, 0), steady(i, j, 0)};
    if (Shape::size(team) > 1 || row.stride != 1) {
      for (std::int64_t at = begin + Shape::rank(team); at < end; at += Shape::size(team)) {
        Complex<Real>& out = row.out[at * row.stride];
        out = multiply_into ? out * row.value(at) : row.value(at);
      }
    } else if (streams) {
      stream_run(row, begin, end);
    } else if (multiply_into) {
      multiply_run(row, begin, end);
    } else {
      backends::for_each_independent(begin, end,
                                     [&](std::int64_t at) { assign(row.out[at], row.value(at)); });
    }
  }

  PAIRFOLD_INLINE static void stream_run(const Row& row, std::int64_t begin, std::int64_t end) {
    Complex<Real> values[lanes];
    const int head = backends::objects_until_aligned(row.out + begin);
    int wanted = head > 0 ? head : lanes;
    for (std::int64_t first = begin; first < end; first += wanted, wanted = lanes) {
      backends::for_each_independent(
          0, lanes, [&](std::int64_t lane) { assign(values[lane], row.value(first + lane)); });
      backends::stream(row.out + first, values,
                       static_cast<int>(detail::smaller<std::int64_t>(wanted, end - first)));
    }
  }

  PAIRFOLD_INLINE static void multiply_run(const Row& row, std::int64_t begin, std::int64_t end) {
    const auto multiply = [&](std::int64_t at) {
      assign(row.out[at], row.out[at] * row.value(at));
    };
    for (; begin + lanes <= end; begin += lanes) {
      backends::prefetch_ahead<lanes>(row.out + begin);
      backends::for_each_independent(0, lanes, [&](std::int64_t lane) { multiply(begin + lane); });
    }
    backends::for_each_independent(begin, end, multiply);
  }

  /// By parts: a copy of the whole struct does not vectorise.
  PAIRFOLD_INLINE static void assign(Complex<Real>& to, const Complex<Real>& from) {
    to.real() = from.real();
    to.imag() = from.imag();
  }
};

using AxisOrder = std::array<int, 3>;

/// From the slowest axis in memory to the fastest. The stride of a single element says nothing.
template <class T>
AxisOrder memory_order(const Span<T, 3>& array) {
  AxisOrder order{sample_axis, channel_axis, pixel_axis};
  const auto slowness = [&](int axis) {
    return std::pair(array.extent(axis) == 1, std::abs(array.stride(axis)));
  };
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return slowness(a) > slowness(b); });
  return order;
}

template <class T>
Span<T, 3> reordered(const Span<T, 3>& array, const AxisOrder& order) {
  return {array.data(),
          {array.extent(order[0]), array.extent(order[1]), array.extent(order[2])},
          {array.stride(order[0]), array.stride(order[1]), array.stride(order[2])},
          array.reach()};
}

/// Copies `value(sample, channel, pixel)`, which depends only on the axes of extent above 1.
template <class Real, class ExecutionSpace, class Value>
Operand<Real> pack(const ExecutionSpace& space, Arena& arena,
                   const std::array<std::int64_t, 3>& extents, const AxisOrder& order,
                   const Value& value) {
  const Vec<std::int64_t, 3> sizes{extents[order[0]], extents[order[1]], extents[order[2]]};
  const Vec<int, 3> axes{order[0], order[1], order[2]};
  const std::int64_t count = sizes[0] * sizes[1] * sizes[2];
  const auto packed = arena.take<Real>(count + lanes);
  detail::for_each(
      "pairfold::phase_product::pack", space, packed.size(), KOKKOS_LAMBDA(std::int64_t at) {
        const auto index = [&](int axis) {
          if (axes[2] == axis) return at % sizes[2];
          return axes[1] == axis ? at / sizes[2] % sizes[1] : at / sizes[2] / sizes[1];
        };
        packed(at) =
            at < count ? value(index(sample_axis), index(channel_axis), index(pixel_axis)) : 0;
      });
  return {packed.data(),
          {sizes[0], sizes[1], sizes[2]},
          {sizes[0] > 1 ? sizes[1] * sizes[2] : 0, sizes[1] > 1 ? sizes[2] : 0, sizes[2] > 1},
          packed.reach()};
}

template <class ExecutionSpace, class Sample, class Real>
Operands<Real> pack_all(const ExecutionSpace& space, Arena& arena, Span<const Sample, 2> frame,
                        Span<const Real, 1> frequencies, Span<const Real, 2> delays,
                        const AxisOrder& order) {
  using I = std::int64_t;
  const auto real = KOKKOS_LAMBDA(I k, I e, I) { return Complex<Real>(frame(k, e)).real(); };
  const auto imaginary = KOKKOS_LAMBDA(I k, I e, I) { return Complex<Real>(frame(k, e)).imag(); };
  const auto frequency = KOKKOS_LAMBDA(I k, I, I) { return frequencies(k); };
  const auto delay = KOKKOS_LAMBDA(I, I e, I p) { return delays(p, e); };
  const auto [samples, channels] = frame.extents();
  return {pack<Real>(space, arena, {samples, channels, 1}, order, real),
          pack<Real>(space, arena, {samples, channels, 1}, order, imaginary),
          pack<Real>(space, arena, {samples, 1, 1}, order, frequency),
          pack<Real>(space, arena, {1, channels, delays.extent(0)}, order, delay)};
}

template <PhaseFactor Factor, bool FrameVaries, class ExecutionSpace, class Real>
void launch(const detail::Call& call, const ExecutionSpace& space, Span<Complex<Real>, 3> product,
            const Operands<Real>& operands, int fastest, const PhaseProductOptions& options) {
  using Shape = backends::ShapeFor<ExecutionSpace>;
  const bool along_samples = fastest == sample_axis;
  const std::int64_t run_length = std::min(product.extent(2), elements_per_team);
  const bool large = product.size() * std::int64_t{sizeof(Complex<Real>)} > streaming_bytes;
  const ProductKernel<Real, Shape, Factor, FrameVaries> kernel{
      product,
      operands.real,
      operands.imaginary,
      along_samples ? operands.delay : operands.frequency,
      along_samples ? operands.frequency : operands.delay,
      run_length,
      elements_per_team / run_length,
      options.multiply_into,
      large && !options.multiply_into};
  detail::launch_teams<Shape>(
      call, space, {{detail::divide_up(kernel.runs(), kernel.runs_per_team)}, elements_per_team},
      kernel, options.progress);
}

template <class ExecutionSpace, class Sample, class Real>
void multiply(const ExecutionSpace& space, Span<const Sample, 2> frame,
              Span<const Real, 1> frequencies, Span<const Real, 2> delays,
              Span<Complex<Real>, 3> product, const PhaseProductOptions& options) {
  const detail::Call call("pairfold::phase_product");
  constexpr std::int64_t any = detail::Call::any;
  detail::require_input(call, space, "frame", frame, {any, any}, options);
  detail::require_input(call, space, "frequencies", frequencies, {frame.extent(0)}, options);
  detail::require_input(call, space, "delays", delays, {any, frame.extent(1)}, options);
  call.require_array(space, "product", product,
                     {frame.extent(0), frame.extent(1), delays.extent(0)});
  if (options.check_finite && options.multiply_into) {
    detail::require_each(call, space, "product", product, detail::IsFinite{}, "is not finite");
  }
  if (product.size() == 0) return;

  const AxisOrder order = memory_order(product);
  Arena arena(space, options);
  const Operands<Real> operands = pack_all(space, arena, frame, frequencies, delays, order);
  const auto run = [&](auto frame_varies) {
    constexpr bool varies = decltype(frame_varies)::value;
    const auto kernel = options.factor == PhaseFactor::linear
                            ? launch<PhaseFactor::linear, varies, ExecutionSpace, Real>
                            : launch<PhaseFactor::exponential, varies, ExecutionSpace, Real>;
    kernel(call, space, reordered(product, order), operands, order[2], options);
  };
  if (order[2] == pixel_axis) {
    run(std::false_type{});
  } else {
    run(std::true_type{});
  }
}

}  // namespace

void phase_product(const Space& space, Span<const Complex<double>, 2> frame,
                   Span<const double, 1> frequencies, Span<const double, 2> delays,
                   Span<Complex<double>, 3> product, const PhaseProductOptions& options) {
  detail::together(space, options, [&](const auto& on) {
    multiply(on, frame, frequencies, delays, product, options);
  });
}

void phase_product(const Space& space, Span<const Complex<float>, 2> frame,
                   Span<const float, 1> frequencies, Span<const float, 2> delays,
                   Span<Complex<float>, 3> product, const PhaseProductOptions& options) {
  detail::together(space, options, [&](const auto& on) {
    multiply(on, frame, frequencies, delays, product, options);
  });
}

void phase_product(const Space& space, Span<const double, 2> frame,
                   Span<const double, 1> frequencies, Span<const double, 2> delays,
                   Span<Complex<double>, 3> product, const PhaseProductOptions& options) {
  detail::together(space, options, [&](const auto& on) {
    multiply(on, frame, frequencies, delays, product, options);
  });
}

void phase_product(const Space& space, Span<const float, 2> frame, Span<const float, 1> frequencies,
                   Span<const float, 2> delays, Span<Complex<float>, 3> product,
                   const PhaseProductOptions& options) {
  detail::together(space, options, [&](const auto& on) {
    multiply(on, frame, frequencies, delays, product, options);
  });
}

}  // namespace pairfold
