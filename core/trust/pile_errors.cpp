#include "core/trust/pile_errors.hpp"

#include <algorithm>

#include "core/numbers/compensated.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {

PileErrors::PileErrors(const Scene& scene)
    : scene_(scene), length_(typical_length(scene)), steps_(scene.bodies.size()) {}

void PileErrors::note(const Event& event, double time) {
  const auto* arc = event.as<NewArc>();
  if (arc == nullptr || arc->kind == ArcKind::drive) return;
  Steps& steps = steps_[event.first];
  if (steps.is_stepping) steps.longest = std::max(steps.longest, time - steps.last_arc);
  steps.is_stepping = arc->kind == ArcKind::step;
  steps.any |= steps.is_stepping;
  steps.last_arc = time;
}

double PileErrors::position(BodyId id) const {
  return steps_[id].any ? kPileOverlap * contact_size(scene_.bodies[id], length_) : 0;
}

double PileErrors::velocity(BodyId id) const {
  if (!steps_[id].any) return 0;
  return steps_[id].longest > 0 ? position(id) / steps_[id].longest : kInfinity;
}

}  // namespace carom
