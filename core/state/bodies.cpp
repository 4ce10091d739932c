#include "core/state/bodies.hpp"

#include <algorithm>
#include <cassert>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

/// Beyond this, a product of four coordinates or speeds could overflow.
constexpr double kLargestNumber = 1e70;

/// A body that has been in no pile is on top of a one-way body up to this share of its size. The
/// gap of a lasting contact drifts by far less.
constexpr double kOneWayDepth = 1e-7;

/// The radius under which a point is listed, over the typical size.
constexpr double kPointRadius = 1e-6;

double median_coordinate(std::span<const Body> bodies) {
  if (bodies.empty()) return 0;
  std::vector<double> sizes;
  sizes.reserve(bodies.size());
  for (const Body& body : bodies) {
    sizes.push_back(max_norm(body.position) + max_norm(half_extent(body)));
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

}  // namespace

Bodies::Bodies(const Scene& scene, const Keyframe* keyframe)
    : scene_(&scene), roster_(scene), arcs_(scene, 0) {
  if (keyframe != nullptr) roster_.extend(keyframe->roster());
  take_scales();
  grow_tables();
  if (keyframe != nullptr) {
    arcs_.load(*keyframe);
    frame_.start = keyframe->time;
  }
  for (Slot slot{}; slot < end(); ++slot) describe(slot);
  find_mutual_gravity();
}

Bodies::Bodies(const Bodies& whole, std::span<const Slot> members)
    : scene_(whole.scene_),
      roster_(whole.roster_),
      arcs_(whole.arcs_, members),
      awake_(size()),
      frame_(whole.frame_),
      now_(whole.now_),
      radii_(whole.radii_.select(members)),
      traits_(whole.traits_.select(members)),
      materials_(whole.materials_.select(members)),
      common_material_(whole.common_material_),
      mutual_(whole.mutual_),
      typical_size_(whole.typical_size_),
      typical_coordinate_(whole.typical_coordinate_) {
  assert(!whole.holds_any() && !whole.has_sensors_ && whole.expiries_.empty());
}

void Bodies::take_scales() {
  typical_size_ = typical_length(world(), roster_.measured());
  typical_coordinate_ = std::max(median_coordinate(roster_.measured()), typical_size_);
}

void Bodies::grow_tables() {
  const std::uint32_t count = roster_.size();
  Slot slot = end();
  arcs_.grow(count);
  tallies_.grow(roster());
  awake_.grow(count);
  awake_ids_.grow(count);
  slots_.grow(count);
  radii_.grow(count);
  traits_.grow(count);
  materials_.grow_if_used(count);
  supports_.grow_if_used(count);
  expiries_.grow_if_used(count, kInfinity);
  for (; slot < end(); ++slot) {
    slots_[id_of(slot)] = slot;
    has_sensors_ |= body(slot).sensor;
    wake(slot);
  }
}

bool Bodies::extend_roster(std::uint32_t size) {
  const bool had_sensors = has_sensors_;
  const bool is_rescaled = roster_.extend(size);
  if (is_rescaled) take_scales();
  grow_tables();
  return is_rescaled || has_sensors_ != had_sensors;
}

void Bodies::describe(Slot slot) {
  const Body& own = body(slot);
  traits_[slot] = {.shape = own.shape};
  radii_[slot] = 0;
  if (!is_present(slot)) return;
  traits_[slot] = {own.shape,  own.kinematic,         own.one_way,
                   own.sensor, carom::is_sensed(own), own.hits > 0};
  if (!carom::is_solid(own)) return;
  radii_[slot] = bounding_radius(own);
  const Material material{own.restitution, own.friction, own.rolling_resistance};
  if (!std::exchange(has_material_, true)) common_material_ = material;
  if (materials_.empty() && material != common_material_)
    materials_.assign(size(), common_material_);
  if (!materials_.empty()) materials_[slot] = material;
}

void Bodies::find_mutual_gravity() {
  std::uint32_t present = 0;
  bool any_dynamic = false;
  for (Slot slot{}; slot < end() && world().gravity_constant > 0; ++slot) {
    present += is_present(slot) ? 1 : 0;
    any_dynamic |= !is_fixed(slot);
  }
  mutual_ = present > 1 && any_dynamic;
}

bool Bodies::is_idle(Slot slot) const {
  if (line(slot).velocity != Vec2{} || spin(slot) != 0 || world().gravity_constant > 0)
    return false;
  return is_still(slot) || (support(slot).is_free_flight() && pull(slot) == Vec2{} &&
                            world().drag == 0 && world().deceleration == 0);
}

double Bodies::one_way_depth(Slot body, Slot one_way) const {
  const double share = traits_[body].has_piled ? kPileOverlap : kOneWayDepth;
  return share * std::min(contact_size(body), contact_size(one_way)) +
         16 * std::max(slop(body, line(body).position), slop(one_way, line(one_way).position));
}

double Bodies::listed_radius(Slot slot) const {
  if (is_solid(slot) || !has_sensors_ || !(is_sensor(slot) || is_sensed(slot))) return radius(slot);
  return std::max(bounding_radius(body(slot)), kPointRadius * typical_size_);
}

void Bodies::wake_all() {
  awake_.fill(size());
  awake_ids_.fill(size());
}

void Bodies::drop_idle() {
  awake_.for_each([this](Slot slot) {
    if (!is_idle(slot)) return;
    awake_.set(slot, false);
    awake_ids_.set(id_of(slot), false);
  });
}

void Bodies::transfer(Archive& archive) {
  tallies_.transfer(archive);
  bool any_piled = std::ranges::any_of(traits_, [](Traits traits) { return traits.has_piled; });
  archive.transfer(any_piled, false, true);
  for (BodyId id = 0; id < size() && any_piled; ++id) {
    bool has_piled = traits_[slot_of(id)].has_piled;
    archive.transfer(has_piled, false, true);
    traits_[slot_of(id)].has_piled = has_piled;
  }
}

double Bodies::survey() {
  double rate = 0;  // The inverse of the length that it returns.
  double squares = 0;
  double top_speed = 0;
  bool moves = false;
  frame_.allows_falls = world().gravity == Vec2{};
  awake_ids_.for_each([&](BodyId id) {
    const Slot slot = slot_of(id);
    if (is_still(slot)) return;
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
    frame_.allows_falls |= fall > 0;
    moves = true;
  });
  frame_.typical_speed = moves ? std::sqrt(squares / size()) : 0;
  frame_.top_speed = top_speed;
  if (rate == 0 && !(moves && (mutual_ || world().drag > 0))) return kInfinity;
  return std::min(1 / rate, 0x1p900);
}

void Bodies::open_epoch(const Epoch& epoch, double horizon, std::span<const double> expiries) {
  const std::size_t each = epoch.terms_each;
  for (BodyId id = 0; id < size() && each > 1; ++id) {  // One term is an acceleration.
    require_finite(epoch.terms_of(id), id);
  }
  if (each > 0) wake_all();
  arcs_.open_epoch(epoch);
  expiries_.assign(expiries.size());
  for (Slot slot{}; slot < expiries_.end_key(); ++slot) expiries_[slot] = expiries[id_of(slot)];
  frame_.horizon = horizon;
  frame_.grid.span = horizon < kInfinity ? power_of_two_above(horizon) : 1;
  if (!supports_.empty()) {
    awake_.for_each([this](Slot slot) { supports_[slot] = {.motion = supports_[slot].motion}; });
  }
  if (only_lines_ && each == 0) return;
  awake_.for_each([this](Slot slot) { update_signed_radius(slot); });
  only_lines_ = each == 0;
}

void Bodies::close_epoch(DoubleDouble next_start) {
  arcs_.close_epoch(now_, awake_);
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
  if (is_in_pile(support.motion)) traits_[slot].has_piled = true;
  wake(slot);
  if (!expiries_.empty() && !support.is_free_flight()) expiries_[slot] = kInfinity;
  update_signed_radius(slot);
}

void Bodies::reorder(std::span<const Slot> order) {
  arcs_.reorder(order);
  radii_.reorder(order);
  traits_.reorder(order);
  wake_all();
  materials_.reorder(order);
  supports_.reorder(order);  // The slots that they name are dropped as the next epoch opens.
  for (Slot slot{}; slot < end(); ++slot) slots_[id_of(slot)] = slot;
}

double Bodies::signed_radius_for(Slot slot) const {
  const std::span<const Vec2> terms = arcs_.terms(slot);
  if (terms.size() > 1 || !is_solid_disc(slot) || !support(slot).is_free_flight()) return 0;
  // The shortcuts know of none of these.
  if (is_kinematic(slot) || is_one_way(slot) || traits_[slot].has_hits) return 0;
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
