#include "core/engine/live_world.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "core/base/errors.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/check_scene.hpp"
#include "core/scene/expectations.hpp"

namespace carom {
namespace {

/// A new checkpoint is due after this much work for each body, and `kLeastWork` more. Taking it
/// then adds about a hundredth.
constexpr std::uint64_t kWorkPerBody = 32;
constexpr std::uint64_t kLeastWork = 1U << 14;

/// The work between two reports of progress.
constexpr std::uint64_t kSlice = 1U << 15;

/// A listener that has answered what its own inputs set off so often in a row will never stop.
constexpr std::uint32_t kMostNudges = 10'000;

/// Sets a flag for as long as it lives.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag) { flag_ = true; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;
  ~Raised() { flag_ = false; }

 private:
  bool& flag_;
};

}  // namespace

struct LiveWorld::Snapshot {
  std::shared_ptr<const Scene> scene;  ///< Tells whose it is.
  Simulator::Snapshot run;
  std::uint64_t work = 0;
  std::vector<Body> added;
  std::map<BodyId, std::string> names;  ///< Of those.
  std::shared_ptr<RewindableSink::Place> place;
  Told told;
};

LiveWorld::LiveWorld(std::shared_ptr<Scene> scene, RewindableSink* sink)
    : scene_(std::move(scene)),
      own_bodies_(scene_->bodies.size()),
      sink_(sink),
      simulator_(scene_, sink) {
  simulator_.listen(true);
  simulator_.advance({.until = 0});
  std::ranges::copy(simulator_.take_heard(), std::back_inserter(told_.waiting));
  checkpoint_ = snapshot();
}

void LiveWorld::require_open(const char* call) const {
  if (is_finished_)
    throw InputError(std::string("found a call of ") + call + " on a world that has been closed");
}

template <class Action>
void LiveWorld::or_undo(Action action) {
  const std::size_t steps = steps_.size();
  const double time = simulator_.time();
  const bool has_open_inputs = simulator_.has_open_inputs();
  Told told = told_;
  try {
    action();
  } catch (...) {
    steps_.resize(steps);
    go_back_to(*checkpoint_);
    simulator_.listen(false);
    for (const Step& step : steps_) {
      if (simulator_.time() < step.input.time) simulator_.advance({.until = step.input.time});
      apply(step);
    }
    if (!has_open_inputs) simulator_.advance({.until = time});
    simulator_.listen(true);
    told_ = std::move(told);
    throw;
  }
}

void LiveWorld::keep_checkpoint_near() {
  const std::uint64_t work = simulator_.work() - checkpoint_->work;
  if (work > kLeastWork + kWorkPerBody * scene_->bodies.size()) checkpoint_ = snapshot();
}

void LiveWorld::advance(double until, const Listener& listener, const OnProgress& on_progress) {
  require_open("advance");
  if (is_listening_) throw InputError("found a call of advance from its own callback");
  if (!(until >= time() && until < kInfinity)) {
    throw InputError("found until = " + number_text(until) +
                     ", expected a finite time from the world's " + number_text(time()) + " on" +
                     (until < time() ? ": only a snapshot leads back" : ""));
  }
  keep_checkpoint_near();
  or_undo([&] { run_to(until, listener, on_progress); });
}

void LiveWorld::run_to(double until, const Listener& listener, const OnProgress& on_progress) {
  std::uint64_t slice_end = simulator_.work() + kSlice;
  const auto simulate = [&](std::uint64_t listed) {
    for (Stop stop = Stop::work; stop == Stop::work;) {
      stop = simulator_.advance({until, listed, slice_end});
      if (simulator_.work() < slice_end) continue;
      slice_end = simulator_.work() + kSlice;
      const Raised listening(is_listening_);
      if (on_progress) on_progress(simulator_.time());
    }
  };
  if (!listener) {
    told_.waiting.clear();
    simulator_.listen(false);
    if (simulator_.time() < until) simulate(Goal::kNoLimit);
    simulator_.listen(true);
  }
  while (!told_.waiting.empty() || simulator_.time() < until) {
    if (told_.waiting.empty()) {
      simulate(simulator_.progress().listed + 1);
      std::ranges::copy(simulator_.take_heard(), std::back_inserter(told_.waiting));
      continue;
    }
    const ReplayedEvent event = told_.waiting.front();
    told_.waiting.pop_front();
    told_.time = std::clamp(event.time, told_.time, until);
    const Raised listening(is_listening_);
    if (!listener(event)) return;
  }
  told_.time = until;
}

BodyId LiveWorld::present(std::size_t index) const {
  const std::size_t count = scene_->bodies.size();
  if (index >= count) {
    throw InputError("found body " + std::to_string(index) + ", expected one below " +
                     std::to_string(count));
  }
  const BodyId body(index);
  if (!simulator_.is_present(body)) throw InputError(absence_text(*scene_, body, time()));
  return body;
}

/// Where this instant has had its inputs and all that they set off, goes on to the next double.
void LiveWorld::reach_input_time() {
  if (simulator_.takes_inputs()) return;
  const std::uint32_t nudges = simulator_.time() == told_.nudged_to ? told_.nudges + 1 : 1;
  if (nudges > kMostNudges) {
    throw WedgedError(
        "the clock cannot advance past t=" + number_text(time()) +
        ": each input sets off an event at once, which the callback answers with another");
  }
  or_undo([&] {
    told_.nudges = nudges;
    do {
      told_.nudged_to = std::nextafter(simulator_.time(), kInfinity);
      simulator_.advance({.until = told_.nudged_to});
    } while (!simulator_.takes_inputs());
    std::ranges::copy(simulator_.take_heard(), std::back_inserter(told_.waiting));
  });
}

void LiveWorld::require_room_for(const Body& body) {
  if (const auto found = body_in_the_way(simulator_, *scene_, body)) {
    throw InputError("found a body at " + vector_text(body.position) + " that overlaps " +
                     party_text(found->first) + " by " + rough_text(found->second) +
                     " at t=" + number_text(time()) + ", expected a free place");
  }
}

BodyId LiveWorld::add(Body body, const std::string& name) {
  require_open("add");
  body.late = true;
  if (const auto violation = find_violation(*scene_, body)) throw InputError(describe(*violation));
  require_room_for(body);
  reach_input_time();
  const BodyId id(scene_->bodies.size());
  take({{.body = id, .kind = InputKind::add}, body, name});
  return id;
}

void LiveWorld::give(Input input) {
  require_open("an input");
  input.time = time();
  if (const auto violation = find_violation(*scene_, input)) throw InputError(violation->message);
  if (simulator_.is_present(input.body)) reach_input_time();
  input.body = present(input.body);
  take({input});
}

void LiveWorld::take(Step step) {
  step.input.time = simulator_.time();
  apply(step);
  steps_.push_back(std::move(step));
  for (const ReplayedEvent& heard : simulator_.take_heard()) {
    if (!is_input(heard.event.kind())) told_.waiting.push_back(heard);
  }
}

void LiveWorld::apply(const Step& step) {
  if (step.input.kind == InputKind::add) scene_->bodies.push_back(step.body);
  if (!step.name.empty()) scene_->names.emplace(step.input.body, step.name);
  simulator_.give(step.input);
}

std::optional<Sighting> LiveWorld::cast_ray(Vec2 from, Vec2 to) {
  if (!(max_norm(from) + max_norm(to) <= kMaxMagnitude) || !is_finite(from) || !is_finite(to)) {
    throw InputError("found a ray from " + vector_text(from) + " to " + vector_text(to) +
                     ", expected coordinates of at most 1e70");
  }
  if (max_norm(to - from) < kMinMagnitude) return std::nullopt;
  return carom::cast_ray(simulator_, *scene_, from, to);
}

std::shared_ptr<const LiveWorld::Snapshot> LiveWorld::snapshot() {
  require_open("snapshot");
  auto taken = std::make_shared<const Snapshot>(
      Snapshot{.scene = scene_,
               .run = simulator_.snapshot(),
               .work = simulator_.work(),
               .added = {scene_->bodies.begin() + static_cast<std::ptrdiff_t>(own_bodies_),
                         scene_->bodies.end()},
               .names = {scene_->names.lower_bound(BodyId(own_bodies_)), scene_->names.end()},
               .place = sink_ != nullptr ? sink_->mark() : nullptr,
               .told = told_});
  if (!is_listening_) {  // Otherwise the call under way may yet have to be undone.
    checkpoint_ = taken;
    steps_.clear();
  }
  return taken;
}

void LiveWorld::restore(const std::shared_ptr<const Snapshot>& snapshot) {
  require_open("restore");
  if (is_listening_) {
    throw InputError(
        "found a call of restore from a callback, expected it once advance has returned");
  }
  if (!snapshot || snapshot->scene != scene_) {
    throw InputError("found a snapshot of another world, expected one that this world has taken");
  }
  go_back_to(*snapshot);
  checkpoint_ = snapshot;
  steps_.clear();
}

void LiveWorld::go_back_to(const Snapshot& snapshot) {
  scene_->bodies.resize(own_bodies_);
  scene_->bodies.insert(scene_->bodies.end(), snapshot.added.begin(), snapshot.added.end());
  scene_->names.erase(scene_->names.lower_bound(BodyId(own_bodies_)), scene_->names.end());
  scene_->names.insert(snapshot.names.begin(), snapshot.names.end());
  simulator_.restore(snapshot.run);
  told_ = snapshot.told;
  if (sink_ != nullptr) sink_->rewind(snapshot.place);
}

void LiveWorld::finish() {
  if (is_listening_)
    throw InputError(
        "found a call of close from a callback, expected it once advance has returned");
  if (std::exchange(is_finished_, true)) return;
  try {
    simulator_.advance({.until = simulator_.time()});
  } catch (const InputError&) {
    simulator_.finish();
    throw;
  }
  simulator_.finish();
}

}  // namespace carom
