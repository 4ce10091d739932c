#include "viewer/source/game.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/errors.hpp"
#include "viewer/source/failure.hpp"

namespace carom {
namespace {

constexpr double kTicksPerSecond = 1000;
constexpr std::uint64_t kWorkOfFrame = 100'000;

double next_tick(double time) {
  const double ticks = std::floor(time * kTicksPerSecond);
  for (const double tick : {(ticks + 1) / kTicksPerSecond, (ticks + 2) / kTicksPerSecond}) {
    if (tick > time) return tick;
  }
  return std::nextafter(time, kInfinity);
}

}  // namespace

double time_past_peak(const World& world, const Body& body, Vec2 velocity) {
  const double gravity = length(world.gravity);
  if (gravity == 0 || !body.falls) return 0;
  const double without_drag = dot(velocity, world.gravity / gravity) / gravity;
  if (world.drag == 0) return without_drag;
  // Falling from rest, the speed is (gravity / drag) * (1 - exp(-drag * t)).
  const double of_terminal_speed = world.drag * without_drag;
  return of_terminal_speed < 1 ? -std::log1p(-of_terminal_speed) / world.drag : kInfinity;
}

Game::Game(const std::shared_ptr<const Scene>& scene, const std::string& path,
           std::optional<double> until)
    : scene_(scene),
      run_(std::make_shared<LiveRun>(scene, path)),
      until_(until.value_or(kInfinity)),
      path_(path) {
  advance(0);
}

void Game::advance(double time) {
  Simulator& simulator = run_->simulator();
  if (over_ || time <= simulator.time()) return;
  try {
    try {
      simulate(std::min(time, until_));
    } catch (const InputError&) {
      run_->publish({});
      throw;
    }
    over_ = simulator.time() >= until_;
    run_->publish({.growing = !over_,
                   .planned_end = std::isfinite(until_) ? until_ : 0,
                   .note = (over_ ? "Time is up. Recorded to " : "Recording to ") + path_});
  } catch (const std::runtime_error& error) {
    over_ = true;
    failure_ = std::current_exception();
    run_->announce({.note = "The game stops: " + failure_text(error), .troubled = true});
  }
}

void Game::simulate(double until) {
  Simulator& simulator = run_->simulator();
  const std::uint64_t work = simulator.work() + kWorkOfFrame;
  // An input cannot be taken back, so the halt is given only once no key can come before it.
  if (halt_ <= until) {
    if (simulator.advance({.until = std::nextafter(halt_, 0.0), .work = work}) == Stop::work)
      return;
    simulator.add_input(
        {.time = std::exchange(halt_, kInfinity), .body = player().body, .kind = InputKind::run});
  }
  simulator.advance({.until = until, .work = work});
}

double Game::last_tick_inside(int direction) const {
  const Body& body = scene_->bodies[player().body];
  if (!body.kinematic || direction == 0 || scene_->world.boundary != Boundary::walls)
    return kInfinity;
  const Simulator& simulator = run_->simulator();
  const double start = next_tick(simulator.time());
  const auto [position, velocity] = simulator.state(player().body);
  const double x = position.x + velocity.x * (start - simulator.time());
  const double room = (direction > 0 ? scene_->world.size.x - x : x) - half_extent(body).x;
  return std::floor((start + room / player().run_speed) * kTicksPerSecond) / kTicksPerSecond;
}

bool Game::in_window(Vec2 velocity) const {
  const double past = time_past_peak(scene_->world, scene_->bodies[player().body], velocity);
  return !player().window || std::abs(past) <= *player().window;
}

void Game::click(Vec2 velocity) {
  // Until the last kick has happened, `velocity` knows nothing of it.
  if (over_ || last_kick_ > run_->simulator().time() || !is_finite(velocity)) return;
  if (!in_window(velocity)) {
    ++misses_;
  } else if (add({.kind = InputKind::kick, .kick = player().kick})) {
    ++kicks_;
    last_kick_ = last_input_;
  }
}

void Game::run(int direction) {
  if (direction == direction_ || player().run_speed == 0) return;
  const double halt = last_tick_inside(direction);
  const bool has_room = halt > next_tick(run_->simulator().time());
  if (!add({.kind = InputKind::run, .run = has_room ? direction : 0})) return;
  direction_ = direction;
  halt_ = has_room ? halt : kInfinity;
}

void Game::jump() {
  if (player().jump_speed != 0) add({.kind = InputKind::jump});
}

bool Game::add(Input input) {
  input.time = next_tick(run_->simulator().time());
  input.body = player().body;
  if (over_ || input.time > until_ || !run_->simulator().is_present(input.body)) return false;
  run_->simulator().add_input(input);
  last_input_ = input.time;
  ++inputs_;
  return true;
}

void Game::finish() {
  while (!over_ && run_->simulator().time() < last_input_) advance(last_input_);
  over_ = true;
  run_->finish();
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace carom
