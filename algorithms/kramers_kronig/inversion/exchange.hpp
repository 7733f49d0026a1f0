// The way of a chunk of spectra from the caller's arrays into an Iterate, and back.
#pragma once

#include "inversion.hpp"
#include "iterate.hpp"
#include "kramers_kronig/optics.hpp"
#include "kramers_kronig/rows.hpp"

namespace pairfold::kk {

/// The last chunk is filled up with copies of the last spectrum, so that one FFT plan serves all.
template <class Real>
struct LoadSpectra {
  Span<const Real, 2> given;
  std::int64_t first;
  Attenuation kind;
  Rows depth;

  PAIRFOLD_INLINE void operator()(Run run) const {
    const std::int64_t b = detail::smaller(first + run.b, given.extent(0) - 1);
    if (kind == Attenuation::absorbance) {
      run.for_each([&](std::int64_t j) { depth(run.b, j) = ln10 * given(b, j); });
    } else {
      run.for_each([&](std::int64_t j) { depth(run.b, j) = -pairfold::log<double>(given(b, j)); });
    }
  }
};

/// Sets the first f. `for_search` makes that k D by Beer and Lambert.
struct Start {
  Iterate it;
  bool for_search;

  PAIRFOLD_INLINE void operator()(Run run) const {
    const Experiment& e = it.experiment;
    const Index b = run.b;
    const auto set = [&](const auto& first_f) {
      run.for_each([&](std::int64_t j) {
        it.f(b, j) = first_f(j);
        it.direction(b, j) = 0;
      });
    };
    if (for_search) {
      set([&](std::int64_t j) {
        const double x = it.points.wavenumber[j];
        return x > 0 ? it.measured(b, j) / (4 * detail::pi * x) : 0.0;
      });
    } else if (!e.is_bulk()) {
      set([](std::int64_t /*j*/) { return 0.0; });
    } else if (e.fits_tails() && (e.is_mostly_p() || e.may_turn())) {
      // The anchor chooses the side of Brewster's angle.
      set([&](std::int64_t /*j*/) { return e.known.log_amplitude; });
    } else if (e.may_turn()) {
      // Bands in R may be upside down in r, so the start has none.
      set([&](std::int64_t /*j*/) { return -it.measured(b, e.nodes.count - 1) / 2; });
    } else {
      set([&](std::int64_t j) { return -it.measured(b, j) / 2; });
    }
    if (run.first > 0) return;
    it.f(b, -2) = it.f(b, -1) = it.f(b, e.nodes.count) = it.f(b, e.nodes.count + 1) = 0;
    if (!for_search && e.fits_thickness()) return;
    it.spectra[b] = {e.thickness, !e.fits()};
  }
};

struct FindIndex {
  Iterate it;
  Rows n;
  Rows k;

  PAIRFOLD_INLINE void operator()(Run run) const {
    const Experiment& e = it.experiment;
    const Index b = run.b;
    const auto set = [&](const auto& index_at) {
      run.for_each([&](std::int64_t j) {
        const Number index = index_at(j);
        n(b, j) = index.re;
        k(b, j) = index.im;
      });
    };
    if (e.is_bulk()) {
      set([&](std::int64_t j) {
        return bulk_index({it.curve(b, j), it.phase(b, j)}, e.sin_angle, e.cos_angle);
      });
    } else {
      set([&](std::int64_t j) { return it.index(b, j); });
    }
  }
};

template <class Real>
struct StoreResults {
  Iterate it;
  Rows n;
  Rows k;
  Rows uncertainty;
  std::int64_t first;
  Results<Real> results;

  PAIRFOLD_INLINE void operator()(Run run) const {
    const Index b = run.b;
    const auto store = [&](const Span<Real, 2>& array, const auto& value) {
      if (array.size() == 0) return;
      run.for_each([&](std::int64_t j) { array(first + b, j) = static_cast<Real>(value(j)); });
    };
    const auto as_given = [&](double depth) {
      return it.experiment.kind == Attenuation::absorbance ? depth / ln10 : pairfold::exp(-depth);
    };
    const auto predicted = [&](auto j) { return as_given(it.measured(b, j) - it.residual(b, j)); };
    const bool is_bulk = it.experiment.is_bulk();
    store(results.n, [&](auto j) { return n(b, j); });
    store(results.k, [&](auto j) { return k(b, j); });
    store(results.predicted, predicted);
    store(results.residual, [&](auto j) { return as_given(it.measured(b, j)) - predicted(j); });
    store(results.baseline, [&](auto j) { return is_bulk ? 0.0 : it.baseline(b, j) / ln10; });
    store(results.phase, [&](auto j) { return it.phase(b, j); });
    store(results.uncertainty, [&](auto j) { return uncertainty(b, j); });
  }
};

}  // namespace pairfold::kk
