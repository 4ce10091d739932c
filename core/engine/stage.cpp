#include "core/engine/stage.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "core/errors.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

bool is_plain_scene(const Scene& scene) {
  const auto is_free_disc = [](const Body& body) {
    return body.shape == Shape::disc && !body.fixed && (body.collides || body.radius == 0);
  };
  return scene.world.gravity == Vec2{} && !is_dissipative(scene) && !scene.player &&
         std::ranges::all_of(scene.bodies, is_free_disc);
}

double median_coordinate(const Scene& scene) {
  if (scene.bodies.empty()) return 0;
  std::vector<double> sizes;
  sizes.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies) {
    sizes.push_back(max_norm(body.position) + max_norm(half_extent(body)));
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

}  // namespace

Stage::Stage(const Scene& scene, Journal run_journal)
    : arcs(scene),
      journal(std::move(run_journal)),
      scene_(&scene),
      ids_(scene.bodies.size()),
      plain_(is_plain_scene(scene)),
      mutual_(scene.world.gravity_constant > 0 && scene.bodies.size() > 1),
      typical_size_(typical_length(scene)),
      typical_coordinate_(std::max(median_coordinate(scene), typical_size_)) {
  std::iota(ids_.begin(), ids_.end(), 0);
  slots_ = ids_;
  if (!plain_) footings.resize(ids_.size());
}

void Stage::require_finite(std::span<const Vec2> terms, BodyId id, double offset) const {
  if (std::ranges::all_of(terms, [](Vec2 term) { return is_finite(term); })) return;
  throw InputError("the run cannot go past t=" + number_text(frame.start.high + offset) +
                   ": the path of body " + std::to_string(id) +
                   " bends too quickly to compute with; choose a smaller unit of time");
}

void Stage::apply(Event event, std::span<const Vec2> terms) {
  require_finite(terms, ids_[event.first], event.offset);
  const bool moves_partner = event.has_partner() && !is_fixed(event.second);
  const auto velocity_before = [&](BodyId slot) {
    arcs.advance(slot, event.offset);
    return arcs.line(slot).velocity;
  };
  const auto note = [this](BodyId slot, Vec2 before) {
    changed.push_back({slot, max_norm(arcs.line(slot).velocity - before)});
  };
  const Vec2 first_before = velocity_before(event.first);
  const Vec2 second_before = moves_partner ? velocity_before(event.second) : Vec2{};
  arcs.apply(event, terms);
  note(event.first, first_before);
  if (moves_partner) note(event.second, second_before);

  event.first = ids_[event.first];
  if (event.has_partner()) event.second = ids_[event.second];
  journal.add(event, terms);
}

void Stage::reorder(std::span<const BodyId> order) {
  arcs.reorder(order);
  const std::vector<BodyId> old_ids = ids_;
  for (BodyId slot = 0; slot < size(); ++slot) {
    ids_[slot] = old_ids[order[slot]];
    slots_[ids_[slot]] = slot;
  }
}

Keyframe Stage::keyframe(DoubleDouble time) const {
  Keyframe result{.time = time};
  result.positions.reserve(size());
  result.residues.reserve(size());
  result.velocities.reserve(size());
  for (const BodyId slot : slots_) {
    const Line& line = arcs.line(slot);
    result.positions.push_back(line.position);
    result.residues.push_back(line.residue);
    result.velocities.push_back(line.velocity);
  }
  return result;
}

}  // namespace carom
