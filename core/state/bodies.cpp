#include "core/state/bodies.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

/// Beyond this, a product of four coordinates or speeds could overflow.
constexpr double kLargestNumber = 1e70;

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

Bodies::Bodies(const Scene& scene)
    : scene_(&scene),
      arcs_(scene),
      slots_(size()),
      radii_(size()),
      shapes_(size()),
      mutual_(scene.world.gravity_constant > 0 && scene.bodies.size() > 1),
      typical_size_(typical_length(scene)),
      typical_coordinate_(std::max(median_coordinate(scene), typical_size_)) {
  std::optional<Material> first;
  for (Slot slot{}; slot < end(); ++slot) {
    const Body& own = body(slot);
    slots_[id_of(slot)] = slot;
    shapes_[slot] = own.shape;
    if (!carom::is_solid(own)) continue;
    radii_[slot] = bounding_radius(own);
    const Material material{own.restitution, own.friction, own.rolling_resistance};
    if (!first) first = common_material_ = material;
    if (material == *first) continue;
    if (materials_.empty()) materials_.assign(size(), *first);
    materials_[slot] = material;
  }
}

double Bodies::survey() {
  double rate = 0;  // The inverse of the length that it returns.
  double squares = 0;
  double top_speed = 0;
  bool moves = false;
  for (BodyId id = 0; id < size(); ++id) {
    const Slot slot = slot_of(id);
    if (is_still(slot)) continue;
    const Line& own = line(slot);
    const double speed = max_norm(own.velocity);
    const double scale = std::max(typical_coordinate_, max_norm(own.position));
    if (!(speed < kLargestNumber && scale < kLargestNumber)) {
      throw InputError("the run cannot go past t=" + number_text(frame_.start.high) + ": body " +
                       std::to_string(id) + " is too far away or too fast to compute with");
    }
    const double fall = max_norm(pull(slot));
    rate = std::max({rate, speed / scale, fall > 0 ? std::sqrt(fall / (2 * scale)) : 0});
    if (scene_->player && !support(slot).is_free_flight())
      rate = std::max(rate, scene_->player->run_speed / scale);
    squares += length_squared(own.velocity);
    top_speed = std::max(top_speed, speed);
    moves = true;
  }
  frame_.typical_speed = moves ? std::sqrt(squares / size()) : 0;
  frame_.top_speed = top_speed;
  if (rate == 0 && !(moves && (mutual_ || world().drag > 0))) return kInfinity;
  return std::min(1 / rate, 0x1p900);
}

void Bodies::open_epoch(const Epoch& epoch, double horizon, std::span<const double> expiries) {
  const std::size_t each = epoch.terms.empty() ? 0 : epoch.terms.size() / size();
  for (BodyId id = 0; id < size() && each > 1; ++id) {  // One term is an acceleration.
    require_finite(std::span(epoch.terms).subspan(id * each, each), id);
  }
  arcs_.open_epoch(epoch);
  expiries_.assign(expiries.size());
  for (Slot slot{}; slot < expiries_.end_key(); ++slot) expiries_[slot] = expiries[id_of(slot)];
  frame_.horizon = horizon;
  frame_.grid.span = horizon < kInfinity ? power_of_two_above(horizon) : 1;
  for (Slot slot{}; slot < supports_.end_key(); ++slot) {
    supports_[slot] = {.motion = supports_[slot].motion};
  }
  if (only_lines_ && each == 0) return;
  for (Slot slot{}; slot < end(); ++slot) update_signed_radius(slot);
  only_lines_ = each == 0;
}

void Bodies::close_epoch(DoubleDouble next_start) {
  arcs_.close_epoch(now_);
  frame_.start = next_start;
  now_ = 0;
}

void Bodies::set_support(Slot slot, const Support& support) {
  if (supports_.empty()) {
    if (support.is_free_flight()) return;
    supports_.assign(size());
  }
  held_count_ += (support.is_free_flight() ? 0 : 1) - (supports_[slot].is_free_flight() ? 0 : 1);
  supports_[slot] = support;
  if (!expiries_.empty() && !support.is_free_flight()) expiries_[slot] = kInfinity;
  update_signed_radius(slot);
}

void Bodies::reorder(std::span<const Slot> order) {
  arcs_.reorder(order);
  radii_.reorder(order);
  shapes_.reorder(order);
  materials_.reorder(order);
  supports_.reorder(order);  // The slots that they name are dropped as the next epoch opens.
  for (Slot slot{}; slot < end(); ++slot) slots_[id_of(slot)] = slot;
}

double Bodies::signed_radius_for(Slot slot) const {
  const std::span<const Vec2> terms = arcs_.terms(slot);
  if (terms.size() > 1 || !is_solid_disc(slot) || !support(slot).is_free_flight()) return 0;
  if (terms.empty() || terms[0] == Vec2{}) return radius(slot);
  return terms[0] == world().gravity / 2 ? -radius(slot) : 0;
}

void Bodies::update_signed_radius(Slot slot) {
  arcs_.set_signed_radius(slot, signed_radius_for(slot));
  only_lines_ = false;
}

void Bodies::require_finite(std::span<const Vec2> terms, BodyId id) const {
  if (std::ranges::all_of(terms, [](Vec2 term) { return is_finite(term); })) return;
  throw InputError("the run cannot go past t=" + number_text(frame_.start.high + now_) +
                   ": the path of body " + std::to_string(id) +
                   " bends too quickly to compute with; choose a smaller unit of time");
}

}  // namespace carom
