#include "inversion.hpp"

#include <algorithm>

#include "cut_bands.hpp"
#include "exchange.hpp"
#include "fringes.hpp"
#include "judgement.hpp"
#include "refit.hpp"
#include "step.hpp"

namespace pairfold::kk {
namespace {

/// Iterates a chunk of spectra at a time, which bounds the memory.
template <class ExecutionSpace>
class Inversion {
 public:
  Inversion(const ExecutionSpace& space, const Experiment& experiment, const Transforms& transforms,
            std::int64_t batch, const InversionOptions& options)
      : space_(space),
        transforms_(transforms),
        options_(options),
        arena_(space, options),
        count_(experiment.nodes.count),
        chunk_(chunk_for(batch, count_)) {
    it_.experiment = experiment;
    Points& p = it_.points;
    const auto table = arena_.take<double>(6, count_ + 2);
    const auto row = [&](int number) { return table.layer(0, number).data() + 1; };
    // No sample has both a medium and tails.
    p = {row(0), row(1), row(2), row(3), row(4), row(5), {row(3), row(4)}};
    detail::for_each("pairfold::kramers_kronig::points", space_, count_ + 2,
                     TabulatePoints{experiment, p});
    spectra_ = arena_.take<Spectrum>(chunk_);
    it_.spectra = spectra_.data();
    it_.f = {arena_.take<double>(chunk_, count_ + 4).data() + 2, count_ + 4};
    for (Rows* rows : {&it_.measured, &it_.g, &it_.residual, &it_.sensitivity, &it_.local,
                       &it_.carried, &it_.direction, &cut_tails_.low, &cut_tails_.high}) {
      *rows = take_rows(arena_);
    }
  }

  template <class Real>
  InversionReport run(const detail::Call& call, Span<const Real, 2> measured,
                      const Results<Real>& results) {
    const std::int64_t batch = measured.extent(0);
    for (std::int64_t first = 0; first < batch; first += chunk_) {
      const std::int64_t size = std::min(chunk_, batch - first);
      each_run("pairfold::kramers_kronig::load",
               LoadSpectra<Real>{measured, first, it_.experiment.kind, it_.measured});
      iterate([&](double done) {
        const double spectra = static_cast<double>(first) + done * static_cast<double>(size);
        if (options_.progress) call.report(options_.progress, spectra / static_cast<double>(batch));
      });
      // The iteration no longer needs these three.
      const Rows n = it_.local;
      const Rows k = it_.carried;
      const Rows uncertainty = it_.sensitivity;
      const KramersKronigReport range = transforms_.judged(
          span(it_.f), span(it_.g),
          results.uncertainty.size() > 0 ? span(uncertainty) : Span<double, 2>{});
      add_cut_tails();
      each_run("pairfold::kramers_kronig::index", FindIndex{it_, n, k});
      for_each_run("pairfold::kramers_kronig::store", space_, size, count_,
                   StoreResults<Real>{it_, n, k, uncertainty, first, results});
      judge(find_signs(n, k, measured.slice(0, first, size)), range);
    }
    if (options_.progress) call.report(options_.progress, 1);
    if (failures_ > 0 && failures_ < batch) report_.verdict.level = Verdict::Level::partly_wrong;
    if (failures_ > 1)
      report_.verdict.reason += " (" + std::to_string(failures_) + " spectra fail)";
    return std::move(report_);
  }

 private:
  /// Enough points to fill the processor, in chunks of equal size.
  static std::int64_t chunk_for(std::int64_t batch, Index count) {
    using Shape = backends::ShapeFor<ExecutionSpace>;
    constexpr std::int64_t points = Shape::teams_wanted * std::max(16 * Shape::threads, 256);
    return detail::divide_up(batch,
                             detail::divide_up(batch, std::max<std::int64_t>(points / count, 1)));
  }

  Rows take_rows(Arena& arena) const { return {arena.take<double>(chunk_, count_).data(), count_}; }

  Span<double, 2> span(Rows rows) const {
    return {rows.first, {chunk_, count_}, {rows.width, 1}, arena_.reach()};
  }

  template <class Body>
  void each_run(const char* label, const Body& body) const {
    for_each_run(label, space_, chunk_, count_, body);
  }

  /// The host looks only between rounds. A spectrum that is done waits unchanged for the others, so
  /// its result does not depend on them.
  void iterate(const std::function<void(double)>& report) {
    constexpr int most_refits = 16;
    const Experiment& e = it_.experiment;
    const int steps_in_round = e.by_fft || e.fits() ? 4 : 1;  // beside a direct sum a wait is free
    // By then k has its shape, and a baseline has been taken off.
    const int cut_step = std::min(e.fits() ? 8 : 4, options_.max_iterations);
    const auto cut_round = e.is_bulk() ? 0 : detail::divide_up(cut_step, steps_in_round);
    any_cut_ = false;
    if (e.fits_thickness()) search_thickness();
    each_run("pairfold::kramers_kronig::start", Start{it_, false});
    bool settled = !e.fits();
    for (int round = 1;; ++round) {
      for (int i = 0; i < steps_in_round; ++i) step();
      if (!settled) refit(round == most_refits);
      if (round == cut_round) {
        detail::for_each("pairfold::kramers_kronig::cut_bands", space_, chunk_, FindCutBands{it_});
      }
      report(round / (round + 4.0));
      if (round < cut_round) continue;
      const std::vector<Spectrum> now = arena_.download(spectra_);
      const auto all = [&](auto holds) { return std::all_of(now.begin(), now.end(), holds); };
      if (round == cut_round && !all([](const Spectrum& s) { return !s.is_cut(); })) {
        tabulate_cut_tails();
      }
      if (all([](const Spectrum& s) { return s.is_done(); })) return;
      settled = all([](const Spectrum& s) { return s.settled; });
    }
  }

  void transform() {
    transforms_.forward(span(it_.f), span(it_.g));
    add_cut_tails();
  }

  void tabulate_cut_tails() {
    detail::for_each_cell("pairfold::kramers_kronig::cut_tails", space_, chunk_, count_,
                          TabulateCutTails{it_, cut_tails_});
    any_cut_ = true;
  }

  void add_cut_tails() const {
    if (any_cut_) each_run("pairfold::kramers_kronig::add_tails", AddCutTails{it_, cut_tails_});
  }

  void step() {
    const Experiment& e = it_.experiment;
    transform();
    linearise(it_, 1);
    transforms_.adjoint(span(it_.carried), span(it_.carried));
    const std::int64_t first_free = e.lowest == 0 && !e.is_bulk() ? 1 : 0;
    fold_rows("pairfold::kramers_kronig::direction", space_, arena_, chunk_, count_,
              ChooseStep{it_.local, it_.carried, it_.direction, first_free, it_.spectra,
                         options_.step_tolerance, options_.max_iterations});
    each_run("pairfold::kramers_kronig::step", TakeStep{it_.f, it_.direction, it_.spectra});
  }

  void linearise(const Iterate& it, double stretch) const {
    const auto with = [&](const auto& body) {
      each_run("pairfold::kramers_kronig::fresnel", body);
    };
    switch (it.experiment.geometry) {
      case Geometry::film:
        return with(Linearise<Geometry::film>{it, stretch});
      case Geometry::film_without_fringes:
        return with(Linearise<Geometry::film_without_fringes>{it, stretch});
      case Geometry::atr:
        return with(Linearise<Geometry::atr>{it, stretch});
      case Geometry::bulk:
        return with(Linearise<Geometry::bulk>{it, stretch});
    }
  }

  void search_thickness() {
    each_run("pairfold::kramers_kronig::start", Start{it_, true});
    transform();
    Arena arena(space_, options_);
    const auto bins = in_bins(space_, arena, chunk_, count_, fringe_bins, FringeMeans{it_});
    const Candidates candidates = Candidates::of(it_.experiment, bins.extent(1));
    const auto scores = arena.take<double>(chunk_, candidates.count);
    detail::for_each("pairfold::kramers_kronig::fringes", space_, scores.size(),
                     ScoreThickness{it_.experiment, bins, candidates, scores});
    detail::for_each("pairfold::kramers_kronig::thickness", space_, chunk_,
                     ChooseThickness{candidates, scores, it_.spectra});
  }

  void refit(bool is_last) {
    const Experiment& e = it_.experiment;
    transform();
    Arena arena(space_, options_);
    Iterate probe = it_;
    if (e.fits_thickness()) {
      probe.residual = take_rows(arena);
      linearise(probe, 1 + thickness_probe);
    }
    linearise(it_, 1);
    const Index most_bins = e.fits_thickness() || e.known.absorbs() ? fringe_bins : 256;
    const auto bins =
        in_bins(space_, arena, chunk_, count_, most_bins, WindowMeans{it_, probe.residual});
    detail::for_each("pairfold::kramers_kronig::refit", space_, chunk_,
                     Refit{e, bins, it_.spectra, options_.step_tolerance, is_last});
  }

  template <class Real>
  std::vector<Signs> find_signs(Rows n, Rows k, Span<const Real, 2> measured) {
    const Experiment& e = it_.experiment;
    const std::int64_t size = measured.extent(0);
    Arena arena(space_, options_);
    const auto saturation =
        find_saturation(space_, arena, e.kind, measured, e.nodes, e.wavenumber_scale);
    const auto bins = in_bins(space_, arena, size, count_, judged_bins, ResultBins{it_, n, k});
    const auto signs = arena.take<Signs>(size);
    detail::for_each("pairfold::kramers_kronig::signs", space_, size,
                     FindSigns{e, bins, it_.spectra, saturation.data(), signs.data()});
    return arena.download(signs);
  }

  void judge(const std::vector<Signs>& signs, const KramersKronigReport& range) {
    static_cast<Approximation&>(report_) = static_cast<const Approximation&>(range);
    for (std::int64_t b = 0; b < static_cast<std::int64_t>(signs.size()); ++b) {
      const Spectrum& s = signs[b].spectrum;
      Verdict verdict = judge_spectrum(it_.experiment, signs[b], options_.allow_gain);
      // Windows that fix a reflectance's tails leave no doubt of them.
      const bool has_fixed_tails = it_.experiment.fits_tails() && s.transparent_share > 0.2;
      if (verdict.is_sound() && b == range.verdict.row && !has_fixed_tails) verdict = range.verdict;
      if (verdict.is_sound()) verdict = judge_ends(it_.experiment, signs[b]);
      verdict.row = static_cast<std::int64_t>(report_.spectra.size());
      failures_ += verdict.is_wrong() ? 1 : 0;
      if (verdict.level > report_.verdict.level) report_.verdict = std::move(verdict);
      report_.spectra.push_back({s.converged, s.iterations, s.thickness});
    }
  }

  ExecutionSpace space_;
  const Transforms& transforms_;
  const InversionOptions& options_;
  Arena arena_;
  Index count_;
  std::int64_t chunk_;
  Span<Spectrum, 1> spectra_;
  Iterate it_{};
  BothEnds<Rows> cut_tails_{};
  bool any_cut_ = false;
  InversionReport report_;
  std::int64_t failures_ = 0;
};

}  // namespace

template <class Real>
InversionReport invert_spectra(const detail::Call& call, const Space& space,
                               const Experiment& experiment, const Transforms& transforms,
                               Span<const Real, 2> measured, const Results<Real>& results,
                               const InversionOptions& options) {
  if (measured.extent(0) == 0) return {};
  return space.visit([&](const auto& instance) {
    using ExecutionSpace = std::decay_t<decltype(instance)>;
    return Inversion<ExecutionSpace>(instance, experiment, transforms, measured.extent(0), options)
        .run(call, measured, results);
  });
}

template InversionReport invert_spectra(const detail::Call&, const Space&, const Experiment&,
                                        const Transforms&, Span<const float, 2>,
                                        const Results<float>&, const InversionOptions&);
template InversionReport invert_spectra(const detail::Call&, const Space&, const Experiment&,
                                        const Transforms&, Span<const double, 2>,
                                        const Results<double>&, const InversionOptions&);

}  // namespace pairfold::kk
