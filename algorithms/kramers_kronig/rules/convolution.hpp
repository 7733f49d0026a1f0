// Either rule on a uniform grid, by FFT. Each is a Toeplitz plus a Hankel product,
//
//     y_i = sum_j f_j [w(j - i) + mirror w(2 u_0 + i + j)],   with w odd,
//
// so y holds the first N coefficients of T(z) f(z) + mirror H(z) f(1/z), for polynomials T and H
// made of weights. They are found from the values at the L >= N roots of z^L = i. That takes one
// complex transform of length L each way, with no padding to 2 N, and since f is real and |z| = 1,
// f(1/z) is the conjugate of f(z). The roots fall into `parts` circles, each of them an FFT of its
// own that is small enough for a cache, and for a thread.
#pragma once

#include <memory>
#include <utility>

#include <pairfold/arena.hpp>
#include <pairfold/backends/fft.hpp>
#include <pairfold/detail/constants.hpp>
#include <pairfold/detail/phasor.hpp>
#include <pairfold/kramers_kronig/terms.hpp>

#include "kramers_kronig/frequencies.hpp"
#include "kramers_kronig/rows.hpp"
#include "linear_rule.hpp"

namespace pairfold::kk {

inline constexpr int parts = 16;

using detail::Phasor;

/// The sums over r of i^(j r) z[r], for j from 0 to 3.
template <class Real>
PAIRFOLD_INLINE Vec<Phasor<Real>, 4> quarter_turns(const Vec<Phasor<Real>, 4>& z) {
  const Phasor<Real> even = z[0] + z[2];
  const Phasor<Real> odd = z[1] + z[3];
  const Phasor<Real> turned = times_i(z[1] - z[3]);
  return {even + odd, (z[0] - z[2]) + turned, even - odd, (z[0] - z[2]) - turned};
}

/// Complex numbers in memory, as the FFT takes them.
template <class Real>
struct Phasors {
  Real* pairs;

  PAIRFOLD_INLINE Phasor<Real> operator[](std::int64_t i) const {
    return {pairs[2 * i], pairs[2 * i + 1]};
  }
  PAIRFOLD_INLINE void store(std::int64_t i, Phasor<Real> z) const {
    pairs[2 * i] = z.re;
    pairs[2 * i + 1] = z.im;
  }
  Complex<Real>* as_complex() const { return reinterpret_cast<Complex<Real>*>(pairs); }
};

/// Circle p holds the roots r_p exp(-2 pi i k / M), where M = L / parts and r_p^L = i. On it z^M is
/// constant, so a polynomial folds into M coefficients. That constant turns by i from one circle to
/// the one parts / 4 further on, so four circles share their products.
template <class Real>
struct Circles {
  Index length;                   // M
  Phasors<Real> twists;           // r_p^m at p M + m
  Phasor<Real> folds[4 * parts];  // the powers of r_0^M

  PAIRFOLD_INLINE Phasor<Real> fold(int p, int q) const {
    return folds[(4 * p + 1) * q % (4 * parts)];
  }
  PAIRFOLD_INLINE std::int64_t at(Index b, int p, Index m) const {
    return (std::int64_t{b} * parts + p) * length + m;
  }
};

// The folds spell out their loops and use no lambda. GCC leaves those as calls in a large kernel,
// which stops its vectorisation.
static_assert(parts == 16);
using EachPart = std::make_integer_sequence<int, parts>;

/// From B x L real coefficients to each circle's M complex ones.
template <class Real>
struct Fold {
  Circles<Real> circles;
  const Real* f;
  Phasors<Real> folded;

  PAIRFOLD_INLINE void operator()(Index b, Index m) const { fold_column(b, m, EachPart{}); }

  template <int... Q>
  PAIRFOLD_INLINE void fold_column(Index b, Index m,
                                   std::integer_sequence<int, Q...> /*all*/) const {
    const Vec<Real, parts> column{f[circles.at(b, Q, m)]...};
    onto_four_circles(b, 0, m, column);
    onto_four_circles(b, 1, m, column);
    onto_four_circles(b, 2, m, column);
    onto_four_circles(b, 3, m, column);
  }

  PAIRFOLD_INLINE void onto_four_circles(Index b, int p, Index m,
                                         const Vec<Real, parts>& column) const {
    const auto turned =
        quarter_turns(Vec<Phasor<Real>, 4>{every_fourth(p, 0, column), every_fourth(p, 1, column),
                                           every_fourth(p, 2, column), every_fourth(p, 3, column)});
    store(b, p, m, turned[0]);
    store(b, p + 4, m, turned[1]);
    store(b, p + 8, m, turned[2]);
    store(b, p + 12, m, turned[3]);
  }

  PAIRFOLD_INLINE Phasor<Real> every_fourth(int p, int q, const Vec<Real, parts>& column) const {
    return circles.fold(p, q) * column[q] + circles.fold(p, q + 4) * column[q + 4] +
           circles.fold(p, q + 8) * column[q + 8] + circles.fold(p, q + 12) * column[q + 12];
  }

  PAIRFOLD_INLINE void store(Index b, int p, Index m, Phasor<Real> z) const {
    folded.store(circles.at(b, p, m), z * circles.twists[circles.at(0, p, m)]);
  }
};

/// The real part of the inverse of Fold, times `parts`.
template <class Real>
struct Unfold {
  Circles<Real> circles;
  Phasors<Real> folded;
  Real* y;

  PAIRFOLD_INLINE void operator()(Index b, Index m) const { unfold_column(b, m, EachPart{}); }

  template <int... Q>
  PAIRFOLD_INLINE void unfold_column(Index b, Index m, std::integer_sequence<int, Q...> all) const {
    Vec<Real, parts> column{};
    add_four_circles(b, 0, m, column, all);
    add_four_circles(b, 1, m, column, all);
    add_four_circles(b, 2, m, column, all);
    add_four_circles(b, 3, m, column, all);
    ((y[circles.at(b, Q, m)] = column[Q]), ...);
  }

  template <int... Q>
  PAIRFOLD_INLINE void add_four_circles(Index b, int p, Index m, Vec<Real, parts>& column,
                                        std::integer_sequence<int, Q...> /*all*/) const {
    const auto turned = quarter_turns(Vec<Phasor<Real>, 4>{load(b, p, m), load(b, p + 4, m),
                                                           load(b, p + 8, m), load(b, p + 12, m)});
    ((column[Q] += (circles.fold(p, Q) * turned[Q % 4]).re), ...);
  }

  PAIRFOLD_INLINE Phasor<Real> load(Index b, int p, Index m) const {
    return conjugate(folded[circles.at(b, p, m)]) * circles.twists[circles.at(0, p, m)];
  }
};

template <class Body>
struct InRow {
  const Body& body;
  Index b;

  PAIRFOLD_INLINE void operator()(std::int64_t m) const { body(b, static_cast<Index>(m)); }
};

/// Has `write` make the coefficients that a run of columns folds, and survey each spectrum.
template <class Real, class Write>
struct WriteAndFold {
  Write write;
  Fold<Real> fold;

  PAIRFOLD_INLINE void operator()(Run run) const {
    for (Index start = 0; start < parts * fold.circles.length; start += fold.circles.length) {
      write(Run{run.b, start + run.first, start + run.end});
    }
    run.for_each(InRow<Fold<Real>>{fold, run.b});
    if (run.first == 0) write.survey(run.b);
  }
};

/// Hands the coefficients that a run of columns unfolds to `read`.
template <class Real, class Read>
struct UnfoldAndRead {
  Unfold<Real> unfold;
  Read read;

  PAIRFOLD_INLINE void operator()(Run run) const {
    run.for_each(InRow<Unfold<Real>>{unfold, run.b});
    for (Index start = 0; start < parts * unfold.circles.length; start += unfold.circles.length) {
      read(Run{run.b, start + run.first, start + run.end});
    }
  }
};

/// T(z) f(z) + mirror H(z) f(1/z) at root k of one circle of one spectrum.
template <class Real>
struct Multiply {
  Phasors<Real> values;
  const Real* toeplitz;
  Phasors<Real> hankel;
  std::int64_t length;
  Real mirror;

  PAIRFOLD_INLINE void operator()(std::int64_t circle, std::int64_t k) const {
    const std::int64_t root = circle % parts * length + k;
    const Phasor<Real> f = values[circle * length + k];
    values.store(circle * length + k,
                 times_i(f) * toeplitz[root] + hankel[root] * conjugate(f) * mirror);
  }
};

/// Three rows of coefficients: T's for the powers from 0 up (the others are their negatives), and
/// H's for the powers below L and from L up.
template <class Real>
struct Weights {
  KramersKronigRule rule;
  Frequencies u;
  Index row;
  Index length;
  Real* coefficients;

  PAIRFOLD_INLINE void operator()(Index /*only_row*/, Index m) const {
    const Index power = row == 2 ? length + m : m;
    const double distance = row == 0 ? -power : 2 * u.first + power;
    const double weight =
        rule == KramersKronigRule::linear ? triangle_weight(distance) : 1 / distance;
    // Neither rule takes H's first term from here. It may be infinite.
    coefficients[m] = power == 0 ? 0 : static_cast<Real>(weight / length);
  }
};

template <class ExecutionSpace, class Real>
class Convolution {
 public:
  /// L. A spectrum's row has this many values, of which those from N on are 0.
  static Index row_length(Index count) {
    return parts * static_cast<Index>(backends::fast_fft_length(detail::divide_up(count, parts)));
  }

  /// `spare` is room for L values.
  Convolution(const ExecutionSpace& space, Frequencies u, KramersKronigRule rule, Real* spare,
              const Options& options)
      : space_(space),
        tables_(space),
        length_(row_length(u.count)),
        twists_(tables_.take<Real>(2 * length_)),
        toeplitz_(tables_.take<Real>(length_)),
        hankel_(tables_.take<Real>(2 * length_)) {
    make_circles();
    for (Index row = 0; row < 3; ++row) {
      detail::for_each_cell("pairfold::kramers_kronig::weights", space, 1, length_,
                            Weights<Real>{rule, u, row, length_, spare});
      Arena arena(space, options);
      const Buffers buffers = prepare(arena, 1);
      detail::for_each_cell("pairfold::kramers_kronig::fold", space_, 1, circles_.length,
                            Fold<Real>{circles_, spare, buffers.folded});
      fft_->forward(buffers.folded.as_complex(), buffers.values.as_complex());
      keep_weights(row, buffers.values);
    }
  }

  /// The first half of a product with f, which is B x L and contiguous, and which `write` fills.
  template <class Write>
  Phasors<Real> convolve(Arena& arena, const Write& write, Span<Real, 2> f, double mirror) {
    const Buffers buffers = prepare(arena, f.extent(0));
    for_each_run("pairfold::kramers_kronig::fold", space_, f.extent(0), circles_.length,
                 WriteAndFold<Real, Write>{write, {circles_, f.data(), buffers.folded}});
    fft_->filter(buffers.folded.as_complex(), buffers.values.as_complex(),
                 Multiply<Real>{buffers.values,
                                toeplitz_.data(),
                                {hankel_.data()},
                                circles_.length,
                                static_cast<Real>(mirror)});
    return buffers.folded;
  }

  /// The second half, into a y of f's shape, which goes on to `read`.
  template <class Read>
  void unfold(Phasors<Real> folded, Span<Real, 2> y, const Read& read) {
    for_each_run("pairfold::kramers_kronig::unfold", space_, y.extent(0), circles_.length,
                 UnfoldAndRead<Real, Read>{{circles_, folded, y.data()}, read});
  }

  // The rest is public only because nvcc allows no device lambda in a private method.

  struct Buffers {
    Phasors<Real> folded;
    Phasors<Real> values;
  };

  void make_circles() {
    circles_.length = length_ / parts;
    circles_.twists = {twists_.data()};
    for (int n = 0; n < 4 * parts; ++n) {
      const double angle = 2 * detail::pi * n / (4 * parts);
      circles_.folds[n] = {static_cast<Real>(std::cos(angle)), static_cast<Real>(std::sin(angle))};
    }
    const Phasors<Real> twists = circles_.twists;
    const Index length = circles_.length;
    detail::for_each_cell(
        "pairfold::kramers_kronig::twists", space_, parts, length, KOKKOS_LAMBDA(Index p, Index m) {
          const SinCos<double> z = sincos_turns((p + 0.25) * m / (parts * length));
          twists.store(std::int64_t{p} * length + m,
                       {static_cast<Real>(z.cos), static_cast<Real>(z.sin)});
        });
  }

  Buffers prepare(Arena& arena, std::int64_t batch) {
    if (batch != batch_) {
      backends::wait(space_);  // the old plan may still be running
      fft_ = std::make_unique<Fft>(space_, backends::FftShape{batch * parts, 1, circles_.length});
      batch_ = batch;
    }
    const auto take = [&] { return arena.take<Real>(batch, 2 * length_).data(); };
    return {{take()}, {take()}};
  }

  /// T is its first row less that row's conjugate, and so imaginary. H's upper row has z^L = i.
  void keep_weights(Index row, Phasors<Real> values) {
    Real* const toeplitz = toeplitz_.data();
    const Phasors<Real> hankel{hankel_.data()};
    detail::for_each_cell(
        "pairfold::kramers_kronig::keep_weights", space_, 1, length_,
        KOKKOS_LAMBDA(Index, Index k) {
          if (row == 0) toeplitz[k] = 2 * values[k].im;
          if (row == 1) hankel.store(k, values[k]);
          if (row == 2) hankel.store(k, hankel[k] + times_i(values[k]));
        });
  }

 private:
  using Fft = backends::Fft<ExecutionSpace, Real>;

  ExecutionSpace space_;
  Arena tables_;
  Index length_;
  Span<Real, 1> twists_;
  Span<Real, 1> toeplitz_;
  Span<Real, 1> hankel_;
  Circles<Real> circles_{};
  std::unique_ptr<Fft> fft_;
  std::int64_t batch_ = 0;
};

}  // namespace pairfold::kk
