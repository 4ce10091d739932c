#pragma once

#include <span>
#include <vector>

#include "core/history/replay.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// Sums over the dynamic bodies in the world, each good to a rounding.
struct Totals {
  double kinetic = 0;    ///< With that of spin.
  double potential = 0;  ///< In uniform gravity, from the origin, and in mutual gravity.
  double energy = 0;
  Vec2 momentum{};
  /// The size against which an error of the energy is judged, which means something where the total
  /// is 0: the larger of the total and the kinetic energy. With negative masses both can cancel, so
  /// it is also at least the kinetic and the mutual potential energy that their magnitudes give.
  double scale = 0;
  double angular_momentum = 0;  ///< About the origin, anticlockwise, with that of spin.
};

/// `states` has one for each body, and so has `spins` unless it is empty. With mutual gravity, it
/// costs one `gravity_potential`, or two if some mass is negative. A `potential_error` above 0 is
/// the relative error allowed in that, which makes it far quicker for a crowd.
[[nodiscard]] Totals totals_of(const Scene& scene, std::span<const BodyState> states,
                               std::span<const double> spins = {}, double potential_error = 0);

/// Every body's spin at `replay.time()`, and as the scene gives it. Both are empty in a world
/// without rotation.
[[nodiscard]] std::vector<double> spins_of(const Replay& replay);
[[nodiscard]] std::vector<double> starting_spins(const Scene& scene);

/// Every body's state at `replay.time()`, or `kAbsent`.
[[nodiscard]] std::vector<BodyState> states_of(const Replay& replay);

/// Every body's state as the scene gives it, before any event at time 0.
[[nodiscard]] std::vector<BodyState> starting_states(const Scene& scene);

}  // namespace carom
