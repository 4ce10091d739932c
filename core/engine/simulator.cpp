#include "core/engine/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/engine/engine.hpp"
#include "core/history/handover.hpp"
#include "core/motion/error_budget.hpp"

namespace carom {

double effective_tolerance(const Scene& scene) {
  // A large gas loses its digits to chaos so soon that it can afford to start with fewer.
  constexpr double kMostAtRounding = 128;
  constexpr double kLoosestDefault = 1e-10;
  const double size = std::max(1.0, static_cast<double>(scene.bodies.size()) / kMostAtRounding);
  const double by_size = std::min(kEpsilon * size * size * size * std::sqrt(size), kLoosestDefault);
  return std::max(kLeastTolerance, scene.world.tolerance.value_or(by_size));
}

Simulator::Simulator(std::shared_ptr<const Scene> scene, ChunkSink* sink, SimulatorOptions options)
    : engine_(std::make_unique<Engine>(std::move(scene), nullptr, sink, options)) {}

Simulator::Simulator(std::shared_ptr<const Scene> scene, const Keyframe& keyframe, ChunkSink* sink,
                     SimulatorOptions options)
    : engine_(std::make_unique<Engine>(std::move(scene), &keyframe, sink, options)) {
  engine_->resume(keyframe);
}

Simulator::Simulator(std::shared_ptr<const Scene> scene, const Handover& handover, ChunkSink* sink,
                     SimulatorOptions options)
    : engine_(std::make_unique<Engine>(std::move(scene), &handover.keyframe, sink, options)) {
  engine_->take_over(handover.elapsed);
}

Simulator::Simulator(Simulator&&) noexcept = default;
Simulator& Simulator::operator=(Simulator&&) noexcept = default;
Simulator::~Simulator() = default;

Stop Simulator::advance(const Goal& goal) { return engine_->advance(goal); }
void Simulator::add_input(const Input& input) { engine_->add_input(input); }
double Simulator::time() const { return engine_->time(); }
BodyState Simulator::state(BodyId body) const { return engine_->state(body); }
std::uint64_t Simulator::work() const { return engine_->work(); }
Stretch Simulator::open_stretch() const { return engine_->recorder().open_stretch(time()); }
void Simulator::finish() { engine_->finish(); }

Progress Simulator::progress() const {
  Progress progress = engine_->recorder().progress();
  progress.covers = time();
  return progress;
}

}  // namespace carom
