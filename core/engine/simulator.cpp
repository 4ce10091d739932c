#include "core/engine/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/engine/engine.hpp"
#include "core/history/handover.hpp"
#include "core/motion/error_budget.hpp"

namespace carom {

double effective_tolerance(const World& world, std::size_t bodies) {
  // A large gas loses its digits to chaos so soon that it can afford to start with fewer.
  constexpr double kMostAtRounding = 128;
  constexpr double kLoosestDefault = 1e-10;
  const double size = std::max(1.0, static_cast<double>(bodies) / kMostAtRounding);
  const double by_size = std::min(kEpsilon * size * size * size * std::sqrt(size), kLoosestDefault);
  return std::max(kLeastTolerance, world.tolerance.value_or(by_size));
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
void Simulator::give(const Input& input) { engine_->give(input); }
bool Simulator::takes_inputs() const { return engine_->takes_inputs(); }
bool Simulator::has_open_inputs() const { return engine_->has_open_inputs(); }
void Simulator::listen(bool listens) { engine_->run_state().listen(listens); }
std::vector<ReplayedEvent> Simulator::take_heard() { return engine_->run_state().take_heard(); }
Simulator::Snapshot Simulator::snapshot() const { return std::make_shared<const Engine>(*engine_); }

void Simulator::restore(const Snapshot& snapshot) {
  *engine_ = *snapshot;
  engine_->run_state().relink();
}
double Simulator::time() const { return engine_->time(); }
BodyState Simulator::state(BodyId body) const {
  const Bodies& bodies = engine_->bodies();
  if (body >= bodies.size()) return {bodies.scene().bodies[body].position, {}};
  return bodies.arcs().state_at(bodies.slot_of(body), engine_->offset());
}

Rotation Simulator::rotation(BodyId body) const {
  const Bodies& bodies = engine_->bodies();
  return is_present(body) ? bodies.arcs().spins().at(bodies.slot_of(body), engine_->offset())
                          : Rotation{};
}

bool Simulator::is_present(BodyId body) const { return engine_->is_present(body); }

std::vector<BodyState> Simulator::states() const {
  const Bodies& bodies = engine_->bodies();
  const double offset = engine_->offset();
  std::vector<BodyState> all(bodies.scene().bodies.size(), kAbsent);
  for (Slot slot{}; slot < bodies.end(); ++slot) {
    if (!bodies.is_present(slot)) continue;
    const Line& line = bodies.line(slot);
    all[bodies.id_of(slot)] = bodies.awake().contains(slot)
                                  ? bodies.arcs().state_at(slot, offset)
                                  : BodyState{line.position, line.velocity};
  }
  return all;
}

std::vector<BodyId> Simulator::find_near(Vec2 centre, double radius) {
  std::vector<BodyId> found;
  for (const Slot slot : engine_->run_state().find_near(centre, radius))
    found.push_back(engine_->bodies().id_of(slot));
  return found;
}

double Simulator::typical_size() const { return engine_->bodies().typical_size(); }
std::uint64_t Simulator::work() const { return engine_->work(); }
SplitReport Simulator::split_report() const { return engine_->split_report(); }
Stretch Simulator::open_stretch() const { return engine_->recorder().open_stretch(time()); }
void Simulator::finish() { engine_->finish(); }

Progress Simulator::progress() const {
  Progress progress = engine_->recorder().progress();
  progress.covers = time();
  return progress;
}

}  // namespace carom
