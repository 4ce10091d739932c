#pragma once

#include <array>
#include <cstdint>

#include "core/motion/error_budget.hpp"
#include "core/motion/gravity_method.hpp"
#include "core/motion/leapfrog.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// What each method would cost from the present state on, in nanoseconds of a typical processor
/// for each second simulated. It is reckoned from the state alone, so it repeats, and is good to
/// about a factor of 2.
struct Forecast {
  [[nodiscard]] double of(GravityMethod method) const {
    return costs[static_cast<std::size_t>(method)];
  }

  std::array<double, 3> costs{};
  std::uint64_t work = 0;  ///< Of making it.
  bool splits = false;     ///< Individual series would cost less by sharing far fields.
};

struct Outlook {
  double longest = 0;         ///< No epoch lasts longer.
  double collision_rate = 0;  ///< Of all bodies together, in 1/s.
  double leapfrog_step = 0;   ///< A typical one.
  double joint_terms = 0;     ///< The most that a joint series takes.
};

/// About how many collisions a second the discs would have as a gas, by the density and the speeds
/// around a sample of them. It is for a run that has no past to go by.
[[nodiscard]] double kinetic_collision_rate(const Bodies& bodies);

[[nodiscard]] Forecast forecast(const Bodies& bodies, const ErrorBudget& budget,
                                const Leapfrog::Survey& survey, const Outlook& outlook);

}  // namespace carom
