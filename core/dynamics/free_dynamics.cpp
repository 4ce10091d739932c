#include <algorithm>

#include "core/dynamics/dynamics.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

class FreeDynamics final : public Dynamics {
 public:
  EpochPlan plan(const Stage& stage, double longest, double /*elapsed*/) override {
    const World& world = stage.world();
    EpochPlan plan{.horizon = power_of_two_above(longest)};
    if (world.drag == 0 && world.gravity == Vec2{}) return plan;
    if (world.drag > 0) plan.horizon = std::min(plan.horizon, kDragSpan / world.drag);
    const std::size_t count = world.drag > 0 ? kDragTerms : 1;
    plan.terms.resize(count * stage.size());
    for (BodyId body = 0; body < stage.size(); ++body) {
      if (stage.is_still(body)) continue;
      fill_flight_terms(std::span(plan.terms).subspan(body * count, count),
                        stage.arcs.line(body).velocity, stage.pull(body), world.drag);
    }
    return plan;
  }

  [[nodiscard]] double lasts_after(const Stage& /*stage*/,
                                   Stage::Changed /*changed*/) const override {
    return kInfinity;
  }

  void transfer(Carry& /*carry*/) override {}
};

}  // namespace

std::unique_ptr<Dynamics> make_free_dynamics() { return std::make_unique<FreeDynamics>(); }

}  // namespace carom
