#include <cmath>
#include <utility>

#include "core/audit/contact.hpp"
#include "core/base/errors.hpp"
#include "core/history/replay.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "format/recording.hpp"
#include "format/scene/scene_file.hpp"
#include "format/trace/trace_reader.hpp"

// Last, because it adds a second Scene and Event to namespace carom. Below, the plain names are the
// public ones, and `carom::Scene` is the engine's.
#include "carom/carom.hpp"

namespace carom::api {
namespace {

template <class Call>
auto with_public_errors(Call call) {
  try {
    return call();
  } catch (const InputError& error) {
    throw Error(Error::Kind::input, error.what());
  } catch (const DamageError& error) {
    throw Error(Error::Kind::damage, error.what());
  } catch (const IoError& error) {
    throw Error(Error::Kind::io, error.what());
  }
}

Vector to_public(Vec2 vector) { return {vector.x, vector.y}; }

State to_public(const BodyState& state) {
  return {to_public(state.position), to_public(state.velocity)};
}

Event to_public(const carom::Scene& scene, const ReplayedEvent& replayed) {
  const carom::Event& event = replayed.event;
  const std::optional<Partner> partner = event.partner();
  const EventContact contact = contact_of(scene, replayed);
  return {.number = replayed.number,
          .time = replayed.time,
          .kind = kind_name(event.kind()),
          .first = event.first,
          .second = event.second(),
          .wall = partner && partner->is_wall() ? wall_name(partner->wall()) : "",
          .point = to_public(contact.point),
          .impulse = to_public(contact.impulse)};
}

}  // namespace

struct Scene::Data : LoadedScene {};

Scene::Scene(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Scene Scene::load(const std::string& path) {
  return Scene(std::make_shared<Data>(Data{with_public_errors([&] { return load_scene(path); })}));
}

Scene Scene::parse(std::string_view text, const std::string& name) {
  return Scene(std::make_shared<Data>(
      Data{with_public_errors([&] { return parse_scene(std::string(text), name); })}));
}

std::size_t Scene::body_count() const { return data_->scene.bodies.size(); }

const std::vector<std::string>& Scene::warnings() const { return data_->warnings; }

void Scene::record(const std::string& path, double until, std::optional<double> max_work) const {
  if (!std::isfinite(until) || until < 0) {
    throw Error(Error::Kind::input,
                "found until = " + number_text(until) + ", expected a finite time from 0 on");
  }
  if (max_work && !(*max_work > 0)) {
    throw Error(Error::Kind::input,
                "found max_work = " + number_text(*max_work) + ", expected a number above 0");
  }
  with_public_errors([&] {
    carom::record({data_, &data_->scene}, path,
                  {.goal = {.until = until}, .max_work = {max_work.value_or(kDefaultMaxWork)}});
  });
}

struct Trace::Data {
  explicit Data(const std::string& path) : reader(path), replay(reader) {}

  void check_not_cut_before(double time) const {
    if (time > reader.end_time() && !reader.finished()) {
      throw Error(Error::Kind::damage, reader.damage().back().message);
    }
  }

  [[nodiscard]] BodyId checked_id(std::size_t body) const {
    const std::size_t count = reader.scene().bodies.size();
    if (body < count) return static_cast<BodyId>(body);
    throw Error(Error::Kind::input, "found body " + std::to_string(body) + ", expected one below " +
                                        std::to_string(count));
  }

  void seek(double time) {
    check_not_cut_before(time);
    with_public_errors([&] { replay.seek(time); });
  }

  TraceReader reader;
  Replay replay;
};

Trace::Trace(const std::string& path)
    : data_(with_public_errors([&] { return std::make_unique<Data>(path); })) {}
Trace::Trace(Trace&&) noexcept = default;
Trace& Trace::operator=(Trace&&) noexcept = default;
Trace::~Trace() = default;

std::size_t Trace::body_count() const { return data_->reader.scene().bodies.size(); }

std::uint64_t Trace::event_count() const {
  const std::span<const ChunkInfo> chunks = data_->reader.chunks();
  return chunks.empty() ? 0 : chunks.back().progress.listed;
}

double Trace::end_time() const { return data_->reader.end_time(); }

bool Trace::finished() const { return data_->reader.finished(); }

State Trace::state(double time, std::size_t body) {
  const BodyId id = data_->checked_id(body);
  data_->seek(time);
  return to_public(data_->replay.state(id));
}

Trace::Rotation Trace::rotation(double time, std::size_t body) {
  const BodyId id = data_->checked_id(body);
  data_->seek(time);
  const auto [angle, spin] = data_->replay.rotation(id);
  return {angle, spin};
}

std::vector<State> Trace::states(double time) {
  data_->seek(time);
  std::vector<State> all;
  all.reserve(body_count());
  for (BodyId body = 0; body < body_count(); ++body) {
    all.push_back(to_public(data_->replay.state(body)));
  }
  return all;
}

void Trace::walk_events(const std::function<bool(const Event&)>& visit, double from, double to) {
  if (!(from <= to)) {
    throw Error(Error::Kind::input, "found from = " + number_text(from) + " and to = " +
                                        number_text(to) + ", expected them in order");
  }
  with_public_errors([&] {
    Replay walker(data_->reader);
    walker.rewind(from);
    while (const std::optional<ReplayedEvent> replayed = walker.step(to)) {
      if (!is_listed(replayed->event.kind()) || replayed->time < from) continue;
      if (!visit(to_public(data_->reader.scene(), *replayed))) return;
    }
    data_->check_not_cut_before(to);
  });
}

}  // namespace carom::api
