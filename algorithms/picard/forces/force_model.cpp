#include "force_model.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace pairfold::orbits {
namespace {

template <int Components, class Real>
TimeTable<Real, Components> add_table(std::vector<Real>& series, const ChebyshevTable& table) {
  const auto pieces = static_cast<int>(table.coefficients.size() / Components / (table.degree + 1));
  const auto first = static_cast<std::int64_t>(series.size());
  series.insert(series.end(), table.coefficients.begin(), table.coefficients.end());
  return {table.interval.from, pieces / (table.interval.to - table.interval.from), pieces,
          table.degree, first};
}

/// The angle in turns, without the whole ones that would use up a float's digits.
ChebyshevTable in_turns(ChebyshevTable orientation) {
  const std::size_t terms = orientation.degree + 1;
  for (std::size_t at = 2 * terms; at < orientation.coefficients.size(); at += 5 * terms) {
    double* angle = &orientation.coefficients[at];
    for (std::size_t k = 0; k < terms; ++k) angle[k] /= 2 * detail::pi;
    angle[0] -= std::rint(angle[0]);
  }
  return orientation;
}

bool is_same_table(const ChebyshevTable& a, const ChebyshevTable& b) {
  return a.interval.from == b.interval.from && a.interval.to == b.interval.to &&
         a.degree == b.degree && a.coefficients == b.coefficients;
}

template <class Real>
std::vector<Layer<Real>> layers_of(const Atmosphere& air) {
  const std::vector<double>* columns[] = {
      &air.densities, air.bulge_densities.empty() ? &air.densities : &air.bulge_densities};
  std::vector<Layer<Real>> layers(air.heights.size() - 1);
  for (std::size_t n = 0; n < layers.size(); ++n) {
    layers[n].height = static_cast<Real>(air.heights[n]);
    for (int c = 0; c < 2; ++c) {
      const double low = std::log((*columns[c])[n]);
      const double high = std::log((*columns[c])[n + 1]);
      layers[n].log_density[c] = static_cast<Real>(low);
      layers[n].slope[c] = static_cast<Real>((high - low) / (air.heights[n + 1] - air.heights[n]));
    }
  }
  return layers;
}

template <class Real>
std::vector<Thrust<Real>> thrusts_of(const std::vector<Burn>& burns, bool finite) {
  std::vector<Thrust<Real>> thrusts;
  for (const Burn& burn : burns) {
    if ((burn.duration > 0) != finite) continue;
    const double end = burn.time + burn.duration;
    const double time = finite ? end - burn.time : 1;  // as rounded, so that delta_v is met
    const auto push =
        Vec<Real, 3>::from([&](int d) { return static_cast<Real>(burn.delta_v[d] / time); });
    thrusts.push_back({burn.time, end, end, push, burn.frame});
  }
  std::stable_sort(thrusts.begin(), thrusts.end(),
                   [](const auto& a, const auto& b) { return a.start < b.start; });
  for (std::size_t n = 1; n < thrusts.size(); ++n) {
    thrusts[n].latest_end = std::max(thrusts[n].end, thrusts[n - 1].latest_end);
  }
  return thrusts;
}

template <class Real>
PerMember<Real> per_member(Span<const double, 1> values) {
  if (values.size() == 0) return {};
  return {values.data(), values.size() == 1 ? 0 : values.stride(0)};
}

template <class T>
void point_at(const T*& pointer, const std::byte* place) {
  pointer = reinterpret_cast<const T*>(place);
}

}  // namespace

template <class Real>
ForceModel<Real>::ForceModel(const detail::Call& call, const Gravity& gravity,
                             const OrbitOptions& options) {
  const SplitField<Real> field = split_field<Real>(call, gravity);
  const OrbitForces& given = options.forces;
  forces_ = {field.body,
             nullptr,
             field.degree,
             field.order,
             gravity.rotation_rate,
             gravity.rotation_angle};
  forces_.drag = per_member<Real>(given.drag);
  forces_.radiation = per_member<Real>(given.radiation);
  forces_.tolerance = std::max(static_cast<Real>(options.tolerance), detail::picard::epsilon<Real>);

  if (forces_.drag.present()) {
    const Atmosphere& air = given.atmosphere;
    offsets_.layers = append(layers_of<Real>(air));
    forces_.air = {nullptr,
                   static_cast<int>(air.heights.size()) - 1,
                   !air.bulge_densities.empty(),
                   static_cast<Real>(air.bulge_exponent),
                   static_cast<Real>(air.equatorial_radius),
                   static_cast<Real>(air.flattening * (2 - air.flattening)),
                   static_cast<Real>(air.rotation_rate)};
  }

  std::vector<Real> series;
  if (given.orientation && (field.degree > 0 || field.body.j2 != 0 || forces_.drag.present())) {
    forces_.orientation = add_table<5>(series, in_turns(*given.orientation));
  }
  if (given.sun && (forces_.radiation.present() || forces_.air.bulges)) {
    forces_.sun = add_table<3>(series, *given.sun);
  }
  std::vector<PointMass<Real>> third_bodies;
  for (const ThirdBody& body : given.third_bodies) {
    const auto mu = static_cast<Real>(body.mu);
    if (given.sun && forces_.sun.present() && is_same_table(body.position, *given.sun)) {
      forces_.sun_mu += mu;
    } else {
      third_bodies.push_back({mu, add_table<3>(series, body.position)});
    }
  }
  forces_.third_body_count = static_cast<int>(third_bodies.size());
  offsets_.third_bodies = append(third_bodies);
  offsets_.series = append(series);

  const auto finite_burns = thrusts_of<Real>(given.burns, true);
  const auto impulses = thrusts_of<Real>(given.burns, false);
  forces_.finite_burn_count = static_cast<int>(finite_burns.size());
  forces_.impulse_count = static_cast<int>(impulses.size());
  offsets_.finite_burns = append(finite_burns);
  offsets_.impulses = append(impulses);
  offsets_.terms = append(field.terms);

  takes_velocity_ = forces_.drag.present() ||
                    std::any_of(finite_burns.begin(), finite_burns.end(), [](const auto& burn) {
                      return burn.frame != Burn::Frame::inertial;
                    });
  cost_ = 1 + static_cast<int>(field.terms.size() / 1000 + third_bodies.size() / 16);
}

template <class Real>
template <class T>
std::size_t ForceModel<Real>::append(const std::vector<T>& values) {
  if (values.empty()) return 0;
  const std::size_t offset = (block_.size() + alignof(T) - 1) / alignof(T) * alignof(T);
  block_.resize(offset + values.size() * sizeof(T));
  std::memcpy(&block_[offset], values.data(), values.size() * sizeof(T));
  return offset;
}

template <class Real>
Perturbations<Real> ForceModel<Real>::lend(Arena& arena) const {
  const std::byte* block = arena.lend(block_).data();
  Perturbations<Real> forces = forces_;
  point_at(forces.terms, block + offsets_.terms);
  point_at(forces.series, block + offsets_.series);
  point_at(forces.third_bodies, block + offsets_.third_bodies);
  point_at(forces.air.layers, block + offsets_.layers);
  point_at(forces.finite_burns, block + offsets_.finite_burns);
  point_at(forces.impulses, block + offsets_.impulses);
  return forces;
}

template <class Real>
bool ForceModel<Real>::corrects() const {
  return forces_.degree > 0 || forces_.orientation.present() || forces_.sun.present() ||
         forces_.third_body_count > 0 || forces_.drag.present() || forces_.finite_burn_count > 0;
}

template class ForceModel<float>;
template class ForceModel<double>;

}  // namespace pairfold::orbits
