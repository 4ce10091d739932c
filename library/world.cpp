#include <algorithm>
#include <exception>
#include <utility>

#include "core/engine/live_world.hpp"
#include "core/history/wording.hpp"
#include "format/trace/trace_writer.hpp"

// Last: see there.
#include "library/bridge.hpp"

namespace carom::api {

struct World::Data {
  Data(const std::shared_ptr<carom::Scene>& scene, const std::string* path)
      : writer(path != nullptr
                   ? std::make_unique<TraceWriter>(*path, scene, WriterOptions{.is_live = true})
                   : nullptr),
        live(scene, writer.get()) {}

  Data(const Data&) = delete;
  Data& operator=(const Data&) = delete;

  ~Data() {
    try {
      close();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // Whoever wants to know calls `close`.
    }
  }

  void close() {
    if (is_closed) return;
    try {
      live.finish();
    } catch (const InputError&) {
      if (live.is_finished()) finish_trace();  // It is good up to where the run wedged.
      throw;
    }
    finish_trace();
  }

  void finish_trace() {
    is_closed = true;
    if (writer) writer->finish();
  }

  void give(std::size_t body, Input input) {
    with_public_errors([&] {
      input.body = live.present(body);
      live.give(input);
    });
  }

  [[nodiscard]] BodyId present(std::size_t body) const {
    return with_public_errors([&] { return live.present(body); });
  }

  std::unique_ptr<TraceWriter> writer;
  LiveWorld live;
  bool is_closed = false;
};

World::World(const Scene& scene)
    : data_(with_public_errors([&] {
        return std::make_unique<Data>(std::make_shared<carom::Scene>(scene.data_->scene), nullptr);
      })) {}

World::World(const Scene& scene, const std::string& path)
    : data_(with_public_errors([&] {
        return std::make_unique<Data>(std::make_shared<carom::Scene>(scene.data_->scene), &path);
      })) {}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::advance(double until, const std::function<bool(const Event&)>& visit) {
  LiveWorld& live = data_->live;
  LiveWorld::Listener listener;
  if (visit)
    listener = [&](const ReplayedEvent& event) { return visit(to_public(live.scene(), event)); };
  const double from = live.time();
  with_public_errors([&] {
    live.advance(until, listener, [&](double time) {
      tell_progress(until > from ? std::max(time - from, 0.0) / (until - from) : 0);
    });
  });
}

double World::time() const { return data_->live.time(); }
std::size_t World::body_count() const { return data_->live.scene().bodies.size(); }

bool World::contains(std::size_t body) const {
  return body < body_count() && data_->live.simulator().is_present(static_cast<BodyId>(body));
}

Scene::Body World::body(std::size_t body) const {
  return to_public(data_->live.scene(), checked_id(data_->live.scene(), body));
}

State World::state(std::size_t body) const {
  return to_public(data_->live.simulator().state(data_->present(body)));
}

std::vector<State> World::states() const {
  std::vector<State> all;
  all.reserve(body_count());
  for (const BodyState& state : data_->live.simulator().states()) all.push_back(to_public(state));
  return all;
}

Trace::Rotation World::rotation(std::size_t body) const {
  const auto [angle, spin] = data_->live.simulator().rotation(data_->present(body));
  return {angle, spin};
}

std::optional<World::Hit> World::cast_ray(Vector from, Vector to) const {
  const auto seen =
      with_public_errors([&] { return data_->live.cast_ray(to_engine(from), to_engine(to)); });
  if (!seen) return std::nullopt;
  const bool is_wall = seen->what.is_wall();
  return Hit{.body = is_wall ? std::nullopt : std::optional<std::size_t>(seen->what.body()),
             .wall = is_wall ? wall_name(seen->what.wall()) : "",
             .point = to_public(seen->point),
             .normal = to_public(seen->hit.normal),
             .distance = seen->hit.distance};
}

std::size_t World::add(const Scene::Body& body) {
  LiveWorld& live = data_->live;
  return with_public_errors(
      [&] { return live.add(to_engine(body, live.scene().world), body.name); });
}

void World::remove(std::size_t body) { data_->give(body, {.kind = InputKind::remove}); }

void World::set_velocity(std::size_t body, Vector velocity) {
  data_->give(body, {.kind = InputKind::velocity, .velocity = to_engine(velocity)});
}

void World::kick(std::size_t body, Vector change_of_velocity) {
  data_->give(body, {.kind = InputKind::kick, .kick = to_engine(change_of_velocity)});
}

void World::run(std::size_t body, int direction) {
  data_->give(body, {.kind = InputKind::run, .run = direction});
}

void World::jump(std::size_t body) { data_->give(body, {.kind = InputKind::jump}); }

World::Snapshot World::snapshot() const {
  Snapshot taken;
  taken.data_ = with_public_errors([&] { return data_->live.snapshot(); });
  return taken;
}

void World::restore(const Snapshot& snapshot) {
  with_public_errors([&] {
    data_->live.restore(std::static_pointer_cast<const LiveWorld::Snapshot>(snapshot.data_));
  });
}

void World::close() {
  with_public_errors([&] { data_->close(); });
}

}  // namespace carom::api
