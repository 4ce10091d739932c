#include "core/audit/holds.hpp"

#include <algorithm>
#include <utility>

namespace carom {

Holds::Holds(const Scene& scene) : scene_(&scene), size_(scene.bodies.size()) {
  for (BodyId body = 0; body < size_; ++body) {
    if (is_dynamic(scene.bodies[body]) && !scene.bodies[body].late) admit(body);
  }
}

void Holds::admit(BodyId body) {
  const ArcKind first = scene_->world.deceleration > 0 ? ArcKind::rest : ArcKind::fly;
  if (first != ArcKind::fly) hold_to_change(body).arc = first;
  ++counts_[static_cast<std::size_t>(first)];
}

Holds::Hold& Holds::hold_to_change(BodyId body) {
  bodies_.resize(size_);
  return bodies_[body];
}

void Holds::take(const ReplayedEvent& replayed) {
  const Event& event = replayed.event;
  if (!is_dynamic(scene_->bodies[event.first])) return;
  if (event.as<Addition>() != nullptr) admit(event.first);
  if (event.as<Removal>() != nullptr) {
    const Hold last = std::exchange(hold_to_change(event.first), {});
    --counts_[static_cast<std::size_t>(last.arc)];
    if (last.run != 0) --runners_;
  }
  if (const auto* input = event.as<RunInput>()) {
    int& run = hold_to_change(event.first).run;
    if (run != 0) --runners_;
    run = input->direction;
    if (run != 0) ++runners_;
  }
  const auto* arc = event.as<NewArc>();
  if (arc == nullptr || arc->kind == ArcKind::drive) return;
  Hold& hold = hold_to_change(event.first);
  replaced_arc_ = hold.arc;
  replaced_duration_ = replayed.time - hold.since;
  --counts_[static_cast<std::size_t>(hold.arc)];
  ++counts_[static_cast<std::size_t>(arc->kind)];
  hold.arc = arc->kind;
  hold.since = replayed.time;
  if (arc->kind != ArcKind::step) return;
  first_steps_.resize(size_, kInfinity);
  first_steps_[event.first] = std::min(first_steps_[event.first], replayed.time);
}

}  // namespace carom
