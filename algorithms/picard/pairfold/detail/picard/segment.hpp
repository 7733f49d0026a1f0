// The steps of a Picard sweep, on the present segments of all a team's members at once.
#pragma once

#include <pairfold/detail/picard/evaluation.hpp>
#include <pairfold/detail/picard/path.hpp>

namespace pairfold::detail::picard {

enum class Update {
  plain,
  measured,  // only active members change, and their largest changes go to the columns of changes
  proposed   // nothing changes, and what each active node would gain goes to the folded rows
};

template <class Threads, class System>
struct Segment : Scratch<System> {
  using Real = typename System::Real;
  using Pack = typename Threads::Pack;
  using Wide = typename Threads::Wide;
  using Scratch<System>::at;
  using Scratch<System>::columns;
  using Scratch<System>::components;
  using Scratch<System>::dimension;
  using Scratch<System>::layout;
  using Scratch<System>::rows;
  using Scratch<System>::tables;

  Threads threads;
  int origin = 0;  // the columns that integrals start from

  PAIRFOLD_INLINE const Scratch<System>& scratch() const { return *this; }
  PAIRFOLD_INLINE Path<System> path(int place) const { return {scratch(), place}; }

  /// Calls body(path) for each member in a phase, with one thread for each.
  template <class Body>
  PAIRFOLD_INLINE void each_member(Phase phase, const Body& body) const {
    threads.each(threads.members(), [&](int place) {
      if (this->slots[place].phase == phase) body(path(place));
    });
  }

  /// Whether holds(path) for any member in a phase.
  template <class Predicate>
  PAIRFOLD_INLINE bool any_member(Phase phase, const Predicate& holds) const {
    bool found = false;
    PAIRFOLD_KEEP_ROLLED
    for (int place = 0; place < threads.members() && !found; ++place)
      found = this->slots[place].phase == phase && holds(path(place));
    threads.barrier();  // before any thread changes a slot
    return found;
  }
  PAIRFOLD_INLINE bool any_member(Phase phase) const {
    return any_member(phase, [](const Path<System>& /*path*/) { return true; });
  }

  PAIRFOLD_INLINE Pack column(int number, int j) const {
    return threads.of_member(columns[number], j);
  }
  PAIRFOLD_INLINE Pack half_step(int j) const { return column(at().half_step(), j); }
  PAIRFOLD_INLINE Pack taus(int j) const { return threads.of_node(tables + layout.nodes(), j); }

  /// Sets some rows to value(row, j).
  template <class Value>
  PAIRFOLD_INLINE void fill(int first_row, int count, const Value& value) const {
    threads.each_pack_of(count, rows.length, [&](int row, int j) {
      Threads::store(rows[first_row + row] + j, value(row, j));
    });
  }
  PAIRFOLD_INLINE Pack load(int row, int j) const { return Threads::load(rows[row] + j); }

  PAIRFOLD_INLINE void guess_straight_line() const {
    const int d = dimension();
    fill(0, components(), [&](int c, int j) {
      const Pack start = column(origin + c, j);
      if (System::order == 1 || c >= d) return start;
      return start + half_step(j) * column(origin + d + c, j) * (1 + taus(j));
    });
  }

  PAIRFOLD_INLINE void forget_correction() const {
    if (System::corrected && this->system->uses_correction)
      fill(at().correction(), dimension(), [](int /*row*/, int /*j*/) { return Pack{}; });
  }

  PAIRFOLD_INLINE Nodes<Real> nodes() const { return {this->times, rows, this->indices}; }
  PAIRFOLD_INLINE Nodes<Real> trial_nodes() const {
    return {this->trial_times, rows.from(at().trial()), this->indices};
  }

  PAIRFOLD_INLINE void evaluate_force(const Nodes<Real>& where, int to) const {
    picard::evaluate_force(Wide(threads.team), scratch(), where, rows.from(to));
  }
  PAIRFOLD_INLINE void evaluate_force() const { evaluate_force(nodes(), at().force()); }

  PAIRFOLD_INLINE void evaluate_correction(const Nodes<Real>& where) const {
    if (System::corrected && this->system->uses_correction)
      picard::evaluate_correction(Wide(threads.team), scratch(), where);
  }

  /// Leaves the largest size of value(row, j), for each of D rows, in the columns of changes.
  template <class Value>
  PAIRFOLD_INLINE void find_largest(const Value& value) const {
    threads.each_column(dimension(), [&](int row, int first) {
      Pack largest{};
      for (int j = first; j < rows.length; j += threads.step())
        largest = Threads::max(largest, Threads::abs(value(row, j)));
      threads.store_largest(columns[at().change() + row] + first, largest);
    });
  }

  /// V = v0 + (h/2) S F and X = x0 + (h/2) S V, or X alone.
  template <bool WithVelocity, Update OfX = Update::measured>
  PAIRFOLD_INLINE void integrate() const {
    fold_rows(at().force());
    if constexpr (System::order == 2 && !WithVelocity) {
      integrate_twice<OfX>();
    } else {
      if constexpr (System::order == 2) {
        integrate_once<Update::measured>(dimension());
        fold_rows(dimension());
      }
      integrate_once<OfX>(0);
    }
  }

  /// V from the folded force, where the sweeps have not needed it.
  PAIRFOLD_INLINE void form_velocity() const { integrate_once<Update::plain>(dimension()); }

  PAIRFOLD_INLINE void fold_rows(int from) const {
    fold(threads, dimension(), rows.from(from), rows.from(at().folded()));
  }

  /// Leaves the Chebyshev coefficients of the folded rows in the rows from `to`.
  PAIRFOLD_INLINE void fit_folded(int to) const { apply(layout.fit(), to); }

  PAIRFOLD_INLINE void fit_state() const {
    PAIRFOLD_KEEP_ROLLED
    for (int first = 0; first < components(); first += dimension()) {
      fold_rows(first);
      fit_folded(at().series() + first);
    }
  }

  PAIRFOLD_INLINE void apply(int matrix, int to) const {
    multiply<System::fixed_dimension>(threads, tables + matrix, layout.pairs(), dimension(),
                                      rows.from(at().folded()), rows.from(to));
  }

  template <Update How>
  PAIRFOLD_INLINE void integrate_once(int component) const {
    apply(layout.once(), at().product());
    update<How>(component, [&](int /*d*/, int first, const Real* p, const Real* q) {
      return [=, whole = threads.of_member(p, first)](int j) {
        return Vec<Pack, 2>{Threads::load(q + j) + whole, Threads::load(p + j)};
      };
    });
  }

  template <Update How>
  PAIRFOLD_INLINE void integrate_twice() const {
    apply(layout.twice(), at().product());
    update<How>(0, [&](int d, int first, const Real* p, const Real* q) {
      const Pack step = half_step(first);
      const Pack v = column(origin + dimension() + d, first);
      return [&, p, q, step, offset = step * threads.of_member(q, first) + v,
              slope = step * threads.of_member(p, first) + v](int j) {
        return Vec<Pack, 2>{step * Threads::load(p + j) + offset,
                            ordered_dot<Pack, 2>({step, slope}, {Threads::load(q + j), taus(j)})};
      };
    });
  }

  /// Sets D rows at +-tau_j to start + (h/2) (even +- odd). The two parts are
  /// `parts_of(d, first, P, Q)(j)`.
  template <Update How, class PartsOf>
  PAIRFOLD_INLINE void update(int component, const PartsOf& parts_of) const {
    const int half = rows.length / 2;
    threads.each_column(dimension(), [&](int d, int first) {
      const Real* product = rows[at().product() + d];
      const auto parts_at = parts_of(d, first, product, product + half);
      const Pack start = column(origin + component + d, first);
      const Pack step = half_step(first);
      const Pack mask = threads.of_member(this->active, first);
      Real* const row = rows[component + d];
      Real* const shifts = rows[at().folded() + d];
      Pack change{};
      const auto set = [&](int j, Pack mean_rate) {
        const Pack value = start + step * mean_rate;
        const Pack old = Threads::load(row + j);
        if constexpr (How == Update::proposed) {
          Threads::store(shifts + j, Threads::if_active(mask, value - old, Pack{}));
        } else if constexpr (How == Update::measured) {
          Threads::store(row + j, Threads::if_active(mask, value, old));
          change = Threads::max(change, Threads::abs(value - old));
        } else {
          Threads::store(row + j, value);
        }
      };
      for (int j = first; j < half; j += threads.step()) {
        const Vec<Pack, 2> parts = parts_at(j);
        set(j, parts[0] + parts[1]);
        set(half + j, parts[0] - parts[1]);
      }
      if (How == Update::measured)
        threads.store_largest(columns[at().change() + component + d] + first, change);
    });
  }
};

}  // namespace pairfold::detail::picard
