#include "core/history/arcs.hpp"

#include <algorithm>
#include <cassert>

namespace carom {
namespace {

void add_compensated(Vec2& value, Vec2& residue, int axis, DoubleDouble change) {
  const DoubleDouble sum = DoubleDouble{value[axis], residue[axis]} + change;
  value[axis] = sum.high;
  residue[axis] = sum.low;
}

}  // namespace

template <class Key>
BasicArcs<Key>::BasicArcs(const Scene& scene, std::uint32_t count)
    : scene_(&scene), spins_(scene.world) {
  grow(count);
}

template <class Key>
BasicArcs<Key>::BasicArcs(const BasicArcs& whole, std::span<const Key> members)
    : scene_(whole.scene_),
      lines_(whole.lines_.select(members)),
      masses_(whole.masses_.select(members)),
      ids_(whole.ids_.select(members)),
      stride_(whole.stride_),
      velocity_residues_(whole.velocity_residues_.select(members)),
      spins_(whole.spins_.select(members)) {
  if (stride_ == 0) return;
  term_counts_ = whole.term_counts_.select(members);
  terms_.reserve(members.size() * stride_);
  for (const Key member : members) {
    const auto room = std::span(whole.terms_).subspan(whole.first_term(member), stride_);
    terms_.insert(terms_.end(), room.begin(), room.end());
  }
}

template <class Key>
void BasicArcs<Key>::grow(std::uint32_t count) {
  BodyId id(size());
  Key key = lines_.end_key();
  lines_.grow(count);
  masses_.grow(count);
  ids_.grow(count);
  absent_.grow_if_used(count);
  velocity_residues_.grow_if_used(count);
  spins_.grow(count);
  if (stride_ > 0) {
    term_counts_.grow(count);
    terms_.resize(std::max(terms_.size(), std::size_t{count} * stride_));
  }
  for (; id < count; ++id, ++key) {
    ids_[key] = id;
    place(key, !scene_->bodies[id].late);
  }
}

template <class Key>
void BasicArcs<Key>::place(Key body, bool is_present) {
  const Body& own = scene_->bodies[ids_[body]];
  Line& line = lines_[body];
  line.position = own.position;
  line.residue = {};
  line.velocity = is_present ? own.velocity : Vec2{};
  masses_[body] = is_present && is_dynamic(own) ? own.mass : kInfinity;
  if (!is_present) absent_.grow(size());
  if (!absent_.empty()) absent_[body] = is_present ? 0 : 1;
  if (stride_ > 0) term_counts_[body] = 0;
  if (!velocity_residues_.empty()) velocity_residues_[body] = {};
  if (!spins_.empty()) spins_.restart(body, line.since, {.spin = is_present ? own.spin : 0});
}

template <class Key>
BodyState BasicArcs<Key>::state_at(Key body, double offset) const {
  const Line line = line_at(body, offset);
  return {line.position, line.velocity};
}

template <class Key>
Terms BasicArcs<Key>::terms_at(Key body, double offset) const {
  Terms restated{.count = static_cast<std::uint32_t>(terms(body).size())};
  std::ranges::copy(terms(body), restated.values.begin());
  const double duration = offset - lines_[body].since;
  if (restated.count > 1 && duration != 0) restate(restated.view(), duration);
  return restated;
}

// The largest parts of each change, velocity * t and acceleration * t, are exact products.
template <class Key>
void BasicArcs<Key>::move_compensated(Line& line, Vec2& velocity_residue,
                                      std::span<const Vec2> terms, double offset) {
  if (offset == line.since) return;
  const double duration = offset - line.since;
  line.since = offset;
  const Vec2 first = terms.empty() ? Vec2{} : terms[0];
  Vec2 bend{};
  Vec2 turn{};
  for (std::size_t k = terms.size(); k > 1; --k) {
    bend = (bend + terms[k - 1]) * duration;
    turn = (turn + terms[k - 1] * static_cast<double>(k + 1)) * duration;
  }
  bend = (bend + first) * duration + velocity_residue;
  for (const int axis : {0, 1}) {
    shift(line, axis, two_product(line.velocity[axis], duration) + bend[axis] * duration);
    add_compensated(line.velocity, velocity_residue, axis,
                    two_product(2 * first[axis], duration) + turn[axis] * duration);
  }
}

// The passes of Horner's scheme, taken a diagonal at a time. That gives the same bits, and no step
// of the inner loop waits for another.
template <class Key>
void BasicArcs<Key>::restate(std::span<Vec2> terms, double duration) {
  for (std::size_t power = terms.size() + 1; power-- > 0;) {
    for (std::size_t k = power < 2 ? 0 : power - 2; k + 1 < terms.size(); ++k) {
      terms[k] += terms[k + 1] * duration;
    }
  }
}

template <class Key>
void BasicArcs<Key>::load(const Keyframe& keyframe) {
  stride_ = 0;
  velocity_residues_.assign(keyframe.velocity_residues.empty() ? 0 : size());
  for (Key body{}; body < lines_.end_key(); ++body) {
    const BodyId id = ids_[body];
    Line& line = lines_[body];
    line.since = 0;
    if (!keyframe.holds(id) || !is_present(body)) place(body, keyframe.holds(id));
    if (!keyframe.holds(id)) continue;
    line.position = keyframe.positions[id];
    line.residue = keyframe.residues[id];
    line.velocity = keyframe.velocities[id];
    if (!spins_.empty()) spins_.restart(body, 0, keyframe.rotations[id]);
    if (!velocity_residues_.empty()) velocity_residues_[body] = keyframe.velocity_residues[id];
  }
}

template <class Key>
Keyframe BasicArcs<Key>::keyframe() const {
  Keyframe keyframe{.positions = std::vector<Vec2>(size()),
                    .residues = std::vector<Vec2>(size()),
                    .velocities = std::vector<Vec2>(size())};
  for (Key body{}; body < lines_.end_key(); ++body) {
    const Line& line = lines_[body];
    assert(line.since == 0 && stride_ == 0);
    keyframe.positions[ids_[body]] = line.position;
    keyframe.residues[ids_[body]] = line.residue;
    keyframe.velocities[ids_[body]] = line.velocity;
    if (is_present(body)) continue;
    keyframe.absent.resize(size());
    keyframe.absent[ids_[body]] = 1;
  }
  keyframe.velocity_residues.resize(velocity_residues_.size());
  for (Key body{}; body < velocity_residues_.end_key(); ++body) {
    keyframe.velocity_residues[ids_[body]] = velocity_residues_[body];
  }
  keyframe.rotations.resize(spins_.empty() ? 0 : size());
  for (Key body{}; body < lines_.end_key() && !spins_.empty(); ++body) {
    keyframe.rotations[ids_[body]] = spins_.at(body, 0);
  }
  return keyframe;
}

template <class Key>
inline void BasicArcs<Key>::close_arc(Key body, double elapsed) {
  advance_line(body, elapsed);
  lines_[body].since = 0;
  spins_.close_epoch(body, elapsed);
}

template <class Key>
void BasicArcs<Key>::close_epoch(double elapsed) {
  for (Key body{}; body < lines_.end_key(); ++body) close_arc(body, elapsed);
  stride_ = 0;
}

template <class Key>
void BasicArcs<Key>::close_epoch(double elapsed, const KeySet<Key>& awake) {
  awake.for_each([&](Key body) { close_arc(body, elapsed); });
  stride_ = 0;
}

template <class Key>
void BasicArcs<Key>::open_epoch(const Epoch& epoch) {
  assert(stride_ == 0);
  if (epoch.compensated == velocity_residues_.empty()) {
    velocity_residues_.assign(epoch.compensated ? size() : 0);
  }
  for (Key body{}; body < lines_.end_key() && !epoch.kicks.empty(); ++body) {
    if (ids_[body] >= epoch.kicks.size()) continue;
    const Vec2 kick = epoch.kicks[ids_[body]];
    Vec2& velocity = lines_[body].velocity;
    if (epoch.compensated) {
      add_compensated(velocity, velocity_residues_[body], 0, {kick.x, 0});
      add_compensated(velocity, velocity_residues_[body], 1, {kick.y, 0});
    } else {
      velocity += kick;
    }
  }
  if (epoch.terms.empty()) return;
  widen(epoch.terms_each);
  for (Key body{}; body < lines_.end_key(); ++body) {
    const std::span<const Vec2> own = epoch.terms_of(ids_[body]);
    const std::size_t to = first_term(body);
    for (std::size_t k = 0; k < own.size(); ++k) terms_[to + k] = own[k];
    term_counts_[body] = static_cast<std::uint8_t>(own.size());
  }
}

/// Makes more room for each body's terms. It copies only those that are there.
template <class Key>
void BasicArcs<Key>::widen(std::uint32_t stride) {
  terms_.resize(std::max(terms_.size(), std::size_t{size()} * stride));
  if (stride_ == 0) term_counts_.assign(size(), 0);
  for (std::size_t number = stride_ == 0 ? 0 : size(); number-- > 1;) {
    const std::size_t count = term_counts_[static_cast<Key>(number)];
    for (std::size_t k = count; k-- > 0;)
      terms_[number * stride + k] = terms_[number * stride_ + k];
  }
  stride_ = stride;
}

template <class Key>
void BasicArcs<Key>::change(Key first, Wrap wrap, std::span<const Vec2> /*terms*/) {
  const double period = scene_->world.size[axis_of(wrap.side)];
  shift(lines_[first], axis_of(wrap.side), {is_far(wrap.side) ? -period : period, 0});
}

// The event's time is rounded, so the body is a little short of the wall or past it. Mirroring
// the position puts it where a bounce at the true time would have, and nothing piles up.
template <class Key>
void BasicArcs<Key>::change(Key first, Reflection reflection, std::span<const Vec2> /*terms*/) {
  const Wall wall = reflection.wall;
  Line& line = lines_[first];
  const int axis = axis_of(wall);
  const double half = half_extent(scene_->bodies[ids_[first]])[axis];
  const DoubleDouble mirror =
      is_far(wall) ? two_sum(scene_->world.size[axis], -half) : DoubleDouble{half, 0};
  line.position[axis] = -line.position[axis];
  line.residue[axis] = -line.residue[axis];
  shift(line, axis, {2 * mirror.high, 2 * mirror.low});
  line.velocity[axis] = -line.velocity[axis];
  if (!velocity_residues_.empty()) velocity_residues_[first][axis] *= -1;
}

template <class Key>
void BasicArcs<Key>::change(Key first, const NewArc& arc, std::span<const Vec2> terms) {
  lines_[first].velocity = arc.velocity;
  if (!velocity_residues_.empty()) velocity_residues_[first] = {};
  change(first, Renewal{arc.term_count}, terms);
}

template <class Key>
void BasicArcs<Key>::change(Key first, [[maybe_unused]] Renewal renewal,
                            std::span<const Vec2> terms) {
  assert(terms.size() == renewal.term_count);
  if (terms.size() > stride_) widen(static_cast<std::uint32_t>(terms.size()));
  if (stride_ == 0) return;
  std::ranges::copy(terms, &terms_[first_term(first)]);
  term_counts_[first] = static_cast<std::uint8_t>(terms.size());
}

template <class Key>
void BasicArcs<Key>::change(Key first, VelocityInput input, std::span<const Vec2> /*terms*/) {
  lines_[first].velocity = input.velocity;
  if (!velocity_residues_.empty()) velocity_residues_[first] = {};
}

template <class Key>
void BasicArcs<Key>::change(Key first, Addition /*addition*/, std::span<const Vec2> /*terms*/) {
  place(first, true);
}

template <class Key>
void BasicArcs<Key>::change(Key first, Removal /*removal*/, std::span<const Vec2> /*terms*/) {
  place(first, false);
}

template <class Key>
void BasicArcs<Key>::change_spins(Key first, const BasicContents<Key>& contents, double offset,
                                  std::span<const double> spins) {
  const auto* impact = std::get_if<BasicImpact<Key>>(&contents);
  if (impact == nullptr) {
    spins_.replace(first, offset, spins);
    return;
  }
  spins_.add(first, offset, spins[0]);
  if (!impact->partner.is_wall()) spins_.add(impact->partner.body(), offset, spins[1]);
}

template <class Key>
void BasicArcs<Key>::reorder(std::span<const Key> order) {
  assert(stride_ == 0);
  lines_.reorder(order);
  masses_.reorder(order);
  ids_.reorder(order);
  absent_.reorder(order);
  velocity_residues_.reorder(order);
  spins_.reorder(order);
}

template class BasicArcs<BodyId>;
template class BasicArcs<Slot>;

}  // namespace carom
