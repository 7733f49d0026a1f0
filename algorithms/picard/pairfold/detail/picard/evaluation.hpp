// The equation at all the nodes of a team. Every shape of team runs this one copy of its code, so a
// member has the same bits in all of them, whatever a compiler makes of a user's formula.
#pragma once

#include <pairfold/detail/picard/scratch.hpp>
#include <pairfold/detail/picard/two_body.hpp>

namespace pairfold::detail::picard {

/// The times and states at which a force is wanted.
template <class Real>
struct Nodes {
  const double* times;
  Rows<Real> states;
  const Index* indices;

  template <class System, int D = System::fixed_dimension>
  PAIRFOLD_INLINE Node<Real, D> at(int item) const {
    return {times[item], states.template at<D>(item),
            states.from((System::order - 1) * D).template at<D>(item), Member{indices[item]}};
  }
};

/// Changes only the active members' items of D rows.
template <class Wide, class System, class Real, class Pack, int D>
PAIRFOLD_INLINE void store_active(const Scratch<System>& scratch, Rows<Real> rows, int j,
                                  const Vec<Pack, D>& values) {
  // A pack holds all the members, or there is only one.
  const Pack active =
      Wide::load(scratch.active + (Wide::width > 1 ? 0 : j & (scratch.members - 1)));
  unroll<D>(
      [&](int d) { Wide::store(rows[d] + j, active != 0 ? values[d] : Wide::load(rows[d] + j)); });
}

/// The force of `propagate`.
template <class Wide, class System, class Real>
PAIRFOLD_INLINE void evaluate_gravity(const Wide& wide, const Scratch<System>& scratch,
                                      Rows<Real> states, Rows<Real> out) {
  using Pack = typename Wide::Pack;
  const auto& body = scratch.system->equation;
  const Real mu = body.mu;
  const Real bulge = Real{1.5} * body.j2 * body.radius * body.radius;
  const bool corrected = scratch.system->uses_correction;
  const auto at = scratch.at();
  // The roots and divisions run ahead, so that the rest does not wait for them.
  Real* const inverse_r = scratch.rows[at.product()];
  const int lead = 2 * wide.stride();
  wide.each_own_pack(out.length + lead, [&](int ahead) {
    if (ahead < out.length) {
      Wide::store(inverse_r + ahead, Wide::template across_lanes<1>([&](int lane) {
                    return Vec<Real, 1>{rsqrt(norm2(states.template at<3>(ahead + lane)))};
                  })[0]);
    }
    const int j = ahead - lead;
    if (j < 0) return;
    auto gravity = OblateGravity<Real, Pack>::at(states.template packs_at<Wide, 3>(j),
                                                 Wide::load(inverse_r + j), mu, bulge);
    if (corrected)
      gravity.force += scratch.rows.from(at.correction()).template packs_at<Wide, 3>(j);
    store_active<Wide>(scratch, out, j, gravity.force);
    scratch.rows.from(at.gradient()).template store<Wide>(j, gravity.gradient);
  });
  wide.barrier();
}

/// The force of a user's functor.
template <class Wide, class System, class Real>
PAIRFOLD_INLINE void evaluate_functor(const Wide& wide, const Scratch<System>& scratch,
                                      const Nodes<Real>& nodes, Rows<Real> out) {
  constexpr int D = System::fixed_dimension;
  constexpr int factors = gradient_rows<System>;
  // A local copy, whose parameters the compiler knows that no store to scratch can change.
  const System system = *scratch.system;
  const Rows<Real> correction = scratch.rows.from(scratch.at().correction());
  const Rows<Real> gradient = scratch.rows.from(scratch.at().gradient());
  const bool is_probe = nodes.times != scratch.times;
  wide.each_pack(out.length, [&](int j) {
    // The gradient shares the force's square root.
    const auto values = Wide::template across_lanes<D + factors>([&](int lane) {
      const Node<Real, D> node = nodes.template at<System>(j + lane);
      const Vec<Real, D> force = system.template call<ForceOf>(node);
      Vec<Real, 2> central{};
      if constexpr (System::orbital)
        central = central_gradient(system.central_mu(node.member), node.x);
      return Vec<Real, D + factors>::from([&](int n) { return n < D ? force[n] : central[n - D]; });
    });
    auto force = Vec<typename Wide::Pack, D>::from([&](int d) { return values[d]; });
    if constexpr (System::corrected) force += correction.template packs_at<Wide, D>(j);
    store_active<Wide>(scratch, out, j, force);
    for (int n = 0; n < factors && !is_probe; ++n) Wide::store(gradient[n] + j, values[D + n]);
  });
}

/// out = f(t, x, v), plus the stored correction if there is one.
template <class Wide, class System, class Real>
PAIRFOLD_ONE_COPY void evaluate_force(const Wide wide, const Scratch<System> scratch,
                                      const Nodes<Real> nodes, const Rows<Real> out) {
  if constexpr (System::built_in) {
    evaluate_gravity(wide, scratch, nodes.states, out);
  } else if constexpr (System::fixed_dimension > 0) {
    evaluate_functor(wide, scratch, nodes, out);
  } else {
    scratch.system->evaluate(wide, scratch, nodes, out);
  }
}

/// Stores the correction, and leaves what it has gained in the folded rows.
template <class Wide, class System, class Real>
PAIRFOLD_ONE_COPY void evaluate_correction([[maybe_unused]] const Wide wide,
                                           [[maybe_unused]] const Scratch<System> scratch,
                                           [[maybe_unused]] const Nodes<Real> nodes) {
  if constexpr (System::corrected) {
    constexpr int D = System::fixed_dimension;
    const System system = *scratch.system;
    const Rows<Real> kept = scratch.rows.from(scratch.at().correction());
    const Rows<Real> gain = scratch.rows.from(scratch.at().folded());
    wide.each_pack(kept.length, [&](int j) {
      const auto node_of = [&](int lane) { return nodes.template at<System>(j + lane); };
      Vec<typename Wide::Pack, D> fresh{};
      if constexpr (System::built_in) {
        fresh = system.equation.template packed_correction<Wide>(node_of);
      } else {
        fresh = Wide::template across_lanes<D>(
            [&](int lane) { return system.template call<CorrectionOf>(node_of(lane)); });
      }
      gain.template store<Wide>(j, fresh - kept.template packs_at<Wide, D>(j));
      store_active<Wide>(scratch, kept, j, fresh);
    });
  }
}

}  // namespace pairfold::detail::picard
