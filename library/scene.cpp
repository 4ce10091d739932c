#include <algorithm>
#include <cmath>
#include <exception>
#include <utility>

#include "core/numbers/number_text.hpp"
#include "core/scene/check_scene.hpp"
#include "core/scene/generate.hpp"
#include "core/scene/overlaps.hpp"
#include "format/recording.hpp"
#include "format/scene/toml_reader.hpp"

// Last: see there.
#include "library/bridge.hpp"

namespace carom::api {
namespace {

carom::World world_of(const Scene::Settings& settings) {
  return {.size = to_engine(settings.size),
          .boundary = static_cast<Boundary>(settings.boundary),
          .gravity = to_engine(settings.gravity),
          .gravity_constant = to_engine(settings.gravity_constant),
          .softening = to_engine(settings.softening),
          .tolerance = settings.tolerance,
          .drag = to_engine(settings.drag),
          .restitution = to_engine(settings.restitution),
          .soft_speed = to_engine(settings.soft_speed),
          .friction = to_engine(settings.friction),
          .rotation = settings.rotation,
          .rolling_resistance = to_engine(settings.rolling_resistance),
          .deceleration = to_engine(settings.deceleration)};
}

}  // namespace

Scene::Body Scene::Body::disc(Vector position, double radius) {
  return {.position = position, .radius = radius};
}

Scene::Body Scene::Body::box(Vector position, Vector size) {
  return {.shape = Shape::box, .position = position, .size = size};
}

Scene::Body Scene::Body::segment(Vector from, Vector to) {
  return {.shape = Shape::segment, .from = from, .to = to};
}

Scene Scene::build(const Settings& settings, const std::vector<Body>& bodies) {
  const auto data = std::make_shared<Data>();
  carom::Scene& scene = data->scene;
  scene.world = world_of(settings);
  for (const Body& body : bodies) {
    if (!body.name.empty()) scene.names.emplace(scene.bodies.size(), body.name);
    scene.bodies.push_back(to_engine(body, scene.world));
  }
  if (scene.world.boundary == Boundary::open && scene.world.size == Vec2{})
    scene.world.size = size_around(scene.bodies);
  if (const auto& player = settings.player) {
    scene.player = {.body = checked_id(scene, player->body),
                    .run_speed = to_engine(player->run_speed),
                    .jump_speed = to_engine(player->jump_speed)};
  }
  if (const auto violation = find_violation(scene))
    throw Error(Error::Kind::input, describe(*violation));
  for (const Overlap& overlap : find_overlaps(scene.world, scene.bodies, {}, {.limit = 10})) {
    data->warnings.push_back("bodies " + std::to_string(overlap.first) + " and " +
                             std::to_string(overlap.second) + " overlap at the start");
  }
  return Scene(data);
}

Scene Scene::gas(const Gas& options) {
  const auto data = std::make_shared<Data>();
  data->scene = with_public_errors([&] {
    return generate_gas({.count = options.count,
                         .area_fraction = options.area_fraction,
                         .radius_spread = options.radius_spread,
                         .giant = options.giant,
                         .occupied = options.occupied,
                         .seed = options.seed,
                         .boundary = static_cast<Boundary>(options.boundary),
                         .restitution = to_engine(options.restitution)});
  });
  return Scene(data);
}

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
  std::exception_ptr interruption;
  const auto keep_going = [&interruption](const RecordStatus& status) {
    try {
      tell_progress(status.fraction_done);
    } catch (...) {
      interruption = std::current_exception();
    }
    return !interruption;
  };
  with_public_errors([&] {
    carom::record({data_, &data_->scene}, path,
                  {.goal = {.until = until},
                   .max_work = checked_max_work(max_work),
                   .keep_going = keep_going});
  });
  if (interruption) std::rethrow_exception(interruption);
}

Measurement Scene::measure(std::string_view what, const Measurement::Options& options) const {
  return with_public_errors(
      [&] { return to_public(measure_scene({data_, &data_->scene}, to_engine(what, options))); });
}

}  // namespace carom::api
