#include <algorithm>

#include "core/motion/flight.hpp"
#include "core/motion/integrator.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

class FreeIntegrator final : public Integrator {
 public:
  EpochPlan plan(const Bodies& bodies, double longest, PastEpoch /*past*/,
                 ContactNeeds /*needs*/) override {
    const World& world = bodies.world();
    EpochPlan plan{.horizon = power_of_two_above(longest)};
    if (world.drag == 0 && world.gravity == Vec2{}) return plan;
    if (world.drag > 0) plan.horizon = std::min(plan.horizon, kDragSpan / world.drag);
    const std::size_t count = world.drag > 0 ? kDragTerms : 1;
    plan.terms.resize(count * bodies.size());
    for (Slot body{}; body < bodies.end(); ++body) {
      if (bodies.is_still(body)) continue;
      fill_flight_terms(std::span(plan.terms).subspan(bodies.id_of(body) * count, count),
                        bodies.line(body).velocity, bodies.pull(body), world.drag);
    }
    return plan;
  }
};

}  // namespace

std::unique_ptr<Integrator> make_free_integrator() { return std::make_unique<FreeIntegrator>(); }

}  // namespace carom
