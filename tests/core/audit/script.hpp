#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tests/core/audit/runs.hpp"

namespace carom::audit_test {

/// A run of one epoch that is written event by event, with no simulator. Every body starts in free
/// flight under uniform gravity. Events must be added in order of time.
class Script {
 public:
  explicit Script(Scene scene) : scene_(std::make_shared<const Scene>(std::move(scene))) {
    Epoch& epoch = stretch_.epochs.emplace_back();
    epoch.terms_each = 1;
    for (const Body& body : scene_->bodies) {
      epoch.terms.push_back(body.fixed || !body.falls ? Vec2{} : scene_->world.gravity / 2);
    }
  }

  /// `spin` is empty, or the new spin and perhaps its rate of change.
  Script& arc(double time, std::size_t body, ArcKind kind, Vec2 velocity = {},
              Vec2 acceleration = {}, std::vector<double> spin = {}) {
    const bool bends = acceleration != Vec2{};
    if (bends) stretch_.terms.push_back(acceleration / 2);
    if (spin.size() > 1) spin[1] /= 2;
    return add(time, body, NewArc{kind, bends ? 1U : 0U, velocity}, spin);
  }

  /// `spins` is empty, or the changes of both spins.
  Script& impact(double time, std::size_t body, Partner other, Vec2 change,
                 ImpactLaw law = ImpactLaw::pair, const std::vector<double>& spins = {}) {
    return add(time, body, Impact{other, law, change}, spins);
  }

  Script& add(double time, std::size_t body, const EventContents& contents,
              const std::vector<double>& spins = {}) {
    const Event& event = stretch_.events.emplace_back(
        Event{time, BodyId(body), static_cast<std::uint32_t>(spins.size()), contents});
    stretch_.spins.insert(stretch_.spins.end(), spins.begin(), spins.end());
    stretch_.progress.listed += is_listed(event.kind()) ? 1 : 0;
    return *this;
  }

  /// Gives every body the same arc.
  Script& all(double time, ArcKind kind, Vec2 velocity = {}, Vec2 acceleration = {}) {
    for (std::size_t body = 0; body < scene_->bodies.size(); ++body) {
      if (!scene_->bodies[body].fixed) arc(time, body, kind, velocity, acceleration);
    }
    return *this;
  }

  [[nodiscard]] MemoryTrace until(double end) const {
    MemoryTrace trace(scene_);
    Keyframe keyframe = Arcs(*scene_).keyframe();
    keyframe.progress.covers = just_before(0);
    trace.write(std::move(keyframe));
    Stretch stretch = stretch_;
    stretch.progress = {end, stretch.progress.listed, stretch.events.size(), 1};
    trace.write(std::move(stretch));
    return trace;
  }

  [[nodiscard]] std::string faults(double end) const { return faults_of(until(end)); }

 private:
  std::shared_ptr<const Scene> scene_;
  Stretch stretch_;
};

/// Bodies under g = 10 that do not bounce.
inline Scene falling(std::vector<Body> bodies, double friction = 0) {
  Scene scene = scene_of(std::move(bodies));
  scene.world.gravity = {0, -10};
  set_materials(scene, 0, friction);
  return scene;
}

}  // namespace carom::audit_test
