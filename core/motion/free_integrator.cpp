#include <algorithm>

#include "core/motion/flight.hpp"
#include "core/motion/integrator.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

/// The terms go to single bodies if there are this many in all for each that needs some, and
/// `kLeastSpared` more.
constexpr std::size_t kSparseShare = 8;
constexpr std::size_t kLeastSpared = 32;

class FreeIntegrator final : public Integrator {
 public:
  [[nodiscard]] std::unique_ptr<Integrator> clone() const override {
    return make_free_integrator();
  }

  EpochPlan plan(const Bodies& bodies, double longest, PastEpoch /*past*/,
                 ContactNeeds /*needs*/) override {
    const World& world = bodies.world();
    EpochPlan plan{.horizon = power_of_two_above(longest)};
    if (world.drag == 0 && world.gravity == Vec2{}) return plan;
    if (world.drag > 0) plan.horizon = std::min(plan.horizon, kDragSpan / world.drag);
    const std::uint32_t count = world.drag > 0 ? kDragTerms : 1;
    std::vector<Slot> moving;
    bodies.awake_by_index().for_each([&](BodyId id) {
      const Slot body = bodies.slot_of(id);
      if (!bodies.is_fixed(body) && !bodies.is_still(body) && !bodies.is_idle(body))
        moving.push_back(body);
    });
    const bool is_sparse =
        world.gravity_constant == 0 && kSparseShare * moving.size() + kLeastSpared < bodies.size();
    if (!is_sparse) plan.terms.resize(std::size_t{count} * bodies.size());
    for (const Slot body : moving) {
      const std::span<Vec2> terms =
          is_sparse ? plan.renewals.emplace_back(body, Terms{.count = count}).terms.view()
                    : std::span(plan.terms).subspan(std::size_t{bodies.id_of(body)} * count, count);
      fill_flight_terms(terms, bodies.line(body).velocity, bodies.pull(body), world.drag);
    }
    return plan;
  }
};

}  // namespace

std::unique_ptr<Integrator> make_free_integrator() { return std::make_unique<FreeIntegrator>(); }

}  // namespace carom
