#include "core/state/predictor.hpp"

#include <algorithm>
#include <cassert>

#include "core/geometry/passage.hpp"

namespace carom {
namespace {

Vec2 only_term(std::span<const Vec2> terms) { return terms.empty() ? Vec2{} : terms.front(); }

}  // namespace

Predictor::Predictor(const Bodies& bodies, const NeighbourLists& neighbours,
                     const EventQueue& queue, bool exhaustive)
    : bodies_(&bodies),
      neighbours_(&neighbours),
      queue_(&queue),
      exhaustive_(exhaustive),
      boundary_(bodies.world().boundary),
      space_{.fall = bodies.world().gravity / 2,
             .period = boundary_ == Boundary::wrap ? bodies.world().size : Vec2{}} {}

void Predictor::open_epoch() {
  grow();
  space_.grid = bodies_->frame().grid;
  bodies_->awake().for_each([this](Slot body) { note_change(body); });
}

void Predictor::start() {
  open_epoch();
  if (bodies_->awake().size() == bodies_->size()) return;
  for (Slot body{}; body < bodies_->end(); ++body) note_change(body);
}

void Predictor::grow() {
  space_.lines = bodies_->arcs().lines().data();
  sweeps_.grow_if_used(bodies_->size());
}

inline double Predictor::arc_end(Slot body) const {
  return std::min(bodies_->expiry(body), bodies_->support(body).arc_end);
}

Predictor::Sweep Predictor::measure_sweep(Slot body) const {
  const Line& line = bodies_->line(body);
  const std::span<const Vec2> terms = bodies_->arcs().terms(body);
  // What stands in an epoch without end may keep its sweep for the next.
  const double duration = arc_end(body) < kInfinity ? arc_end(body) - line.since : 0;
  Vec2 net{};
  Vec2 gross{};
  const auto add = [&](Vec2 term) {
    net = (net + term) * duration;
    gross = (gross + absolute(term)) * duration;
  };
  for (std::size_t k = terms.size(); k-- > 0;) add(terms[k]);
  add(line.velocity);
  const Vec2 back = (net - gross) / 2;
  const Vec2 forth = (net + gross) / 2;
  const double margin = 64 * bodies_->slop(body, line.position);
  const Vec2 half = bodies_->half_extent(body) + Vec2{margin, margin};
  return {line.position + back - half, line.position + forth + half};
}

inline Predictor::Sweep Predictor::sweep_of(Slot body) const {
  const bool is_kept = bodies_->line(body).signed_radius == 0 || bodies_->is_fixed(body);
  return is_kept ? sweeps_[body] : measure_sweep(body);
}

void Predictor::keep_sweep(Slot body) {
  if (bodies_->listed_radius(body) == 0 && boundary_ != Boundary::wrap) return;
  if (sweeps_.empty()) sweeps_.assign(bodies_->size());
  sweeps_[body] = measure_sweep(body);
}

double Predictor::skin_exit(Slot body) const {
  const Neighbourhood& around = neighbours_->neighbourhood(body);
  if (around.skin == 0 || around.skin == kInfinity) return kInfinity;
  const std::span<const Vec2> terms = bodies_->arcs().terms(body);
  const double duration = arc_end(body) - bodies_->line(body).since;
  double acceleration = 0;
  for (std::size_t k = terms.size(); k-- > 0;) {
    const double size = std::abs(terms[k].x) + std::abs(terms[k].y);
    acceleration = acceleration * duration + size * static_cast<double>((k + 2) * (k + 1));
  }
  const BodyState state = bodies_->state(body);
  return bodies_->now() +
         time_inside(state.position - around.centre, state.velocity, acceleration, around.skin);
}

/// Whether two solid bodies are discs with the same constant acceleration, whatever gives it them.
inline bool Predictor::have_closed_form(Slot a, Slot b) const {
  const std::span<const Vec2> a_terms = bodies_->arcs().terms(a);
  const std::span<const Vec2> b_terms = bodies_->arcs().terms(b);
  return a_terms.size() <= 1 && b_terms.size() <= 1 && only_term(a_terms) == only_term(b_terms) &&
         bodies_->is_solid_disc(a) && bodies_->is_solid_disc(b) && !bodies_->is_one_way(b);
}

/// Calls `visit` with each shift of `other` by which their neighbourhoods may overlap.
template <class Visit>
void Predictor::for_images(Slot body, Slot other, Visit visit) const {
  if (boundary_ != Boundary::wrap) {
    visit(Vec2{});
    return;
  }
  const Neighbourhood& own = neighbours_->neighbourhood(body);
  const Neighbourhood& theirs = neighbours_->neighbourhood(other);
  const Vec2 apart = theirs.centre - own.centre;
  const double range = 1.001 * (own.reach + theirs.reach);
  const Vec2 period = space_.period;
  for (const double x : {0.0, -period.x, period.x}) {
    if (std::abs(apart.x + x) > range) continue;
    for (const double y : {0.0, -period.y, period.y}) {
      if (std::abs(apart.y + y) <= range) visit(Vec2{x, y});
    }
  }
}

inline void Predictor::consider(Prediction& best, double offset, Target target) const {
  const Prediction candidate{offset, best.body, target};
  if (offset <= best.offset && queue_->before(candidate, best)) best = candidate;
}

// The closed forms go first, since an early contact cuts the searches along curves short.
Prediction Predictor::predict(Slot body) const {
  assert(bodies_->can_move(body));
  Prediction best{skin_exit(body), body, Target::skin_exit()};
  const Support& support = bodies_->support(body);
  if (support.motion == Motion::held && support.arc_end < kInfinity) {
    consider(best, support.arc_end, Target::arc_end());
  }
  consider_sensors(best);
  if (!bodies_->is_solid(body) || bodies_->is_kinematic(body)) {
    if (boundary_ == Boundary::wrap) consider_sides(best);
    if (bodies_->is_solid(body)) consider_pushed(best);
    return best;
  }
  if (is_in_pile(support.motion)) {
    consider_pile(best);
    return best;
  }
  if (bodies_->arcs().terms(body).size() <= 1) consider_closed_forms(best, /*but_alike=*/false);
  if (neighbours_->is_near_side(body)) consider_sides(best);
  consider_curves(best);
  return best;
}

Prediction Predictor::complete(Slot body, DiscContact found) const {
  Prediction best{.body = body};
  if (found.offset < kInfinity) {
    if (found.tied != 0 || found.offset <= bodies_->now()) return predict(body);
    best = {found.offset, body, Target::from_code(found.code)};
  }
  if (found.passed_over != 0) consider_closed_forms(best, /*but_alike=*/true);
  if (neighbours_->is_near_side(body)) consider_sides(best);
  if (found.passed_over == 0) return best;
  consider_curves(best);
  consider_sensors(best);
  return best;
}

void Predictor::consider_closed_forms(Prediction& best, bool but_alike) const {
  const Slot body = best.body;
  const Line& line = bodies_->line(body);
  const Vec2 term = only_term(bodies_->arcs().terms(body));
  for (const Slot other : neighbours_->of(body)) {
    const Line& theirs = bodies_->line(other);
    if ((but_alike && fall_alike(line, theirs)) || !have_closed_form(body, other) ||
        bodies_->support(body).is_linked_to(other))
      continue;
    const double reach = bodies_->radius(body) + bodies_->radius(other);
    for_images(body, other, [&](Vec2 image) {
      consider(best, disc_contact(line, theirs, reach, term, space_.grid, image), other);
    });
  }
}

void Predictor::consider_curves(Prediction& best) const {
  const Slot body = best.body;
  const Line& line = bodies_->line(body);
  const Support& support = bodies_->support(body);
  const Sweep own = sweep_of(body);
  for (const Slot other : neighbours_->of(body)) {
    if (fall_alike(line, bodies_->line(other)) || !bodies_->is_solid(other) ||
        have_closed_form(body, other))
      continue;
    const Sweep theirs = sweep_of(other);
    for_images(body, other, [&](Vec2 image) {
      if ((own.meets(theirs, image) || exhaustive_) && !support.is_linked_to(other)) {
        consider(best, curve_meeting(body, other, image, best.offset), other);
      }
    });
  }
}

/// For two things that are each in a pile or fixed, and so on lines: whether they close so slowly,
/// and so little before the step ends, that the next step can see to it.
inline bool Predictor::is_left_to_steps(Slot body, SlotPartner other, Vec2 image) const {
  constexpr double kDeepest = 0.9 * kPileOverlap;
  const Bodies& bodies = *bodies_;
  const Line& own = bodies.line(body);
  const Line& theirs = other.is_wall() ? Line{} : bodies.line(other.body());
  // No step is coming for a sleeper that a kinematic body runs into.
  if (bodies.is_still(body) && bodies.is_fixed(other)) return theirs.velocity == Vec2{};
  const Support& stepped =
      bodies.support(other.is_wall() || !bodies.is_still(body) ? body : other.body());
  const double start = std::max(own.since, theirs.since);
  if (stepped.motion != Motion::stepped || start >= stepped.arc_end) return true;
  const double duration = stepped.arc_end - start;
  const Vec2 velocity = own.velocity - theirs.velocity;
  const Vec2 point =
      ((own.position - theirs.position) - image) +
      (own.velocity * (start - own.since) - theirs.velocity * (start - theirs.since));
  // The gap is convex, so it falls no faster than it does at first.
  if (!other.is_wall() && bodies.is_solid_disc(body) && bodies.is_solid_disc(other.body())) {
    // Two discs. Each length is times their distance, which saves its root.
    const double size =
        std::min({bodies.radius(body), bodies.radius(other.body()), bodies.typical_size()});
    const double reach = bodies.radius(body) + bodies.radius(other.body());
    const double squared = length_squared(point);
    const double closing = std::max(-dot(point, velocity), 0.0);
    const double share = closing * stepped.step / (kPileSlowTravel * size);
    const double least = share * share <= squared ? reach - kDeepest * size : reach;
    const double left = squared - closing * duration;
    return left * std::abs(left) >= least * least * squared || closing == 0;
  }
  const Separation separation =
      other.is_wall()
          ? Obstacle(bodies.half_extent(body), other.wall(), bodies.world().size).separation(point)
          : Obstacle(bodies.body(body), bodies.body(other.body())).separation(point);
  const double travel = -dot(separation.normal, velocity) * duration;
  if (travel <= std::max(separation.gap, 0.0)) return true;
  const double size = std::min(bodies.contact_size(body),
                               bodies.contact_size(other.is_wall() ? body : other.body()));
  return travel * stepped.step <= kPileSlowTravel * size * duration &&
         travel - separation.gap <= kDeepest * size;
}

/// The contact of a dynamic body with any other that is solid.
inline double Predictor::meeting(Slot body, Slot other, Vec2 image, double wanted_by) const {
  const bool is_inside = is_in_pile(bodies_->support(body).motion) &&
                         (is_in_pile(bodies_->support(other).motion) || bodies_->is_fixed(other));
  if (is_inside && is_left_to_steps(body, other, image)) return kInfinity;
  if (have_closed_form(body, other)) {
    return disc_contact(bodies_->line(body), bodies_->line(other),
                        bodies_->radius(body) + bodies_->radius(other),
                        only_term(bodies_->arcs().terms(body)), space_.grid, image);
  }
  const bool may_meet = exhaustive_ || sweep_of(body).meets(sweep_of(other), image);
  return may_meet ? curve_meeting(body, other, image, wanted_by) : kInfinity;
}

void Predictor::consider_pile(Prediction& best) const {
  const Slot body = best.body;
  for (const Slot other : neighbours_->of(body)) {
    if (!bodies_->is_solid(other)) continue;
    for_images(body, other, [&](Vec2 image) {
      consider(best, meeting(body, other, image, best.offset), other);
    });
  }
  if (neighbours_->is_near_side(body)) consider_sides(best);
}

/// For a kinematic body: each contact just as the body that it pushes would find it.
void Predictor::consider_pushed(Prediction& best) const {
  const Slot body = best.body;
  for (const Slot other : neighbours_->of(body)) {
    if (!bodies_->is_solid(other) || bodies_->is_fixed(other) ||
        bodies_->support(other).is_linked_to(body))
      continue;
    for_images(other, body, [&](Vec2 image) {
      consider(best, meeting(other, body, image, best.offset), other);
    });
  }
}

void Predictor::consider_sensors(Prediction& best) const {
  if (!bodies_->has_sensors()) return;
  for (const Slot other : neighbours_->of(best.body)) {
    const Slot sensor = bodies_->is_sensor(other) ? other : best.body;
    const Slot body = bodies_->is_sensor(other) ? best.body : other;
    if (!bodies_->is_sensor(sensor) || !bodies_->is_sensed(body)) continue;
    if (bodies_->tallies().is_inside(bodies_->id_of(body), bodies_->id_of(sensor))) {
      consider(best, exit(body, sensor), other);
      continue;
    }
    for_images(body, sensor,
               [&](Vec2 image) { consider(best, entry(body, sensor, image, best.offset), other); });
  }
}

/// A point mass is given a little size, so that it can enter a segment.
Obstacle Predictor::sensor_obstacle(Slot body, Slot sensor, double slop) const {
  if (bodies_->is_solid(body)) return {bodies_->body(body), bodies_->body(sensor)};
  return {Body{.radius = 4 * slop}, bodies_->body(sensor)};
}

bool Predictor::overlaps(Slot body, Slot sensor) const {
  const Vec2 own = bodies_->state(body).position;
  const Vec2 theirs = bodies_->state(sensor).position;
  const double slop = std::max(bodies_->slop(body, own), bodies_->slop(sensor, theirs));
  const Obstacle obstacle = sensor_obstacle(body, sensor, slop);
  const Vec2 apart = own - theirs;
  return obstacle.separation(apart + nearest_image(bodies_->world(), obstacle, apart)).gap < -slop;
}

double Predictor::entry(Slot body, Slot sensor, Vec2 image, double wanted_by) const {
  if (!exhaustive_ && !sweep_of(body).meets(sweep_of(sensor), image)) return kInfinity;
  const auto [path, search, start] = relative_path(body, sensor, image);
  const Obstacle obstacle = sensor_obstacle(body, sensor, search.slop);
  if (obstacle.separation(path[0]).gap < -2 * search.slop) return start;
  return contact_offset(path, obstacle, search, start, wanted_by);
}

double Predictor::exit(Slot body, Slot sensor) const {
  const auto [path, search, start] = relative_path(body, sensor, {});
  // So far out that no rounding of the time can have it enter again at once.
  const double margin = 4 * (search.slop + length(path[1]) * space_.grid.tick());
  const double wait = curve_exit(path, sensor_obstacle(body, sensor, search.slop), margin,
                                 search.horizon, world_images(bodies_->world()));
  return std::max(start, space_.grid.round(start + wait));
}

bool Predictor::is_near_others(Slot body, SlotPartner partner, bool but_alike) const {
  const Bodies& bodies = *bodies_;
  const Line& line = bodies.line(body);
  const Vec2 position = line.since == bodies.now() ? line.position : bodies.state(body).position;
  const double range = bodies.radius(body) + nearness(position, bodies.radius(body));
  for (const Wall wall : kWalls) {
    const int axis = axis_of(wall);
    const double distance =
        is_far(wall) ? bodies.world().size[axis] - position[axis] : position[axis];
    if (boundary_ == Boundary::walls && distance <= range && partner != wall) return true;
  }
  return std::ranges::any_of(neighbours_->of(body), [&](Slot other) {
    if (partner == other || (but_alike && fall_alike(line, bodies.line(other))) ||
        !bodies.is_solid(other))
      return false;
    const Vec2 theirs =
        bodies.is_still(other) ? bodies.line(other).position : bodies.state(other).position;
    const double reach = range + bodies.radius(other) * (1 + 1e-12);
    bool is_near = false;
    for_images(body, other, [&](Vec2 image) {
      const Vec2 apart = (position - theirs) - image;
      if (length_squared(apart) > reach * reach) return;
      is_near |= bodies.is_solid_disc(other) ||
                 Obstacle(bodies.body(body), bodies.body(other)).separation(apart).gap <=
                     nearness(position, reach);
    });
    return is_near;
  });
}

/// `image` is added to the position of `second`.
inline Predictor::RelativePath Predictor::relative_path(Slot first, Slot second, Vec2 image) const {
  const Bodies& bodies = *bodies_;
  const Line& a = bodies.line(first);
  const Line& b = bodies.line(second);
  const double start = std::max(a.since, b.since);
  RelativePath pair{Curve(a, bodies.arcs().terms(first), start), {}, start};
  const Curve other_path(b, bodies.arcs().terms(second), start);
  pair.search = {.horizon = std::min(arc_end(first), arc_end(second)) - start,
                 .slop = std::max(bodies.slop(first, a.position), bodies.slop(second, b.position)),
                 .noise = speed_noise(max_norm(pair.path[1]), max_norm(other_path[1]))};
  pair.path.subtract(other_path);
  pair.path.move((a.position - b.position) - image);
  return pair;
}

/// `image` is added to the position of `other`.
double Predictor::curve_meeting(Slot body, Slot other, Vec2 image, double wanted_by) const {
  const Bodies& bodies = *bodies_;
  const bool leads = bodies.is_fixed(other) || bodies.id_of(body) < bodies.id_of(other);
  const Slot first = leads ? body : other;
  const Slot second = leads ? other : body;
  const auto [path, search, start] = relative_path(first, second, leads ? image : -image);
  const Obstacle obstacle = bodies.is_solid_disc(first) && bodies.is_solid_disc(second)
                                ? Obstacle(bodies.radius(first) + bodies.radius(second))
                                : Obstacle(bodies.body(first), bodies.body(second));
  return contact_offset(
      path, obstacle, search, start, wanted_by,
      bodies.is_one_way(other) ? std::optional(bodies.one_way_depth(body, other)) : std::nullopt);
}

void Predictor::consider_sides(Prediction& best) const {
  const Slot body = best.body;
  if (!bodies_->arcs().terms(body).empty() || !bodies_->support(body).is_free_flight()) {
    consider_sides_on_curve(best);
    return;
  }
  const Line& line = bodies_->line(body);
  const Vec2 margin = boundary_ == Boundary::walls ? bodies_->half_extent(body) : Vec2{};
  for (const int axis : {0, 1}) {
    const double far = bodies_->world().size[axis] - margin[axis];
    consider(best, line_crossing(line, axis, margin[axis], far, space_.grid),
             wall_across(axis, line.velocity[axis] > 0));
  }
}

void Predictor::consider_sides_on_curve(Prediction& best) const {
  const Slot body = best.body;
  const Line& line = bodies_->line(body);
  const Vec2 size = bodies_->world().size;
  const Sweep sweep = sweep_of(body);
  const Neighbourhood& around = neighbours_->neighbourhood(body);
  const double reach = around.skin > 0 ? around.reach : kInfinity;
  for (const Wall wall : kWalls) {
    const int axis = axis_of(wall);
    const bool reaches = is_far(wall)
                             ? std::min(sweep.high[axis], around.centre[axis] + reach) >= size[axis]
                             : std::max(sweep.low[axis], around.centre[axis] - reach) <= 0;
    if ((!reaches && !exhaustive_) || bodies_->support(body).is_linked_to(wall)) continue;
    if (boundary_ == Boundary::walls && is_in_pile(bodies_->support(body).motion) &&
        is_left_to_steps(body, wall, {}))
      continue;
    Curve path(line, bodies_->arcs().terms(body), line.since);
    path.move(line.position);
    const Vec2 half = boundary_ == Boundary::walls ? bodies_->half_extent(body) : Vec2{};
    const ContactSearch search{.horizon = arc_end(body) - line.since,
                               .slop = bodies_->slop(body, line.position),
                               .noise = speed_noise(max_norm(line.velocity), 0)};
    consider(best,
             contact_offset(path, Obstacle(half, wall, size), search, line.since, best.offset),
             wall);
  }
}

/// The contact of `path`, which counts its time from the offset `start`.
double Predictor::contact_offset(const Curve& path, const Obstacle& obstacle, ContactSearch search,
                                 double start, double wanted_by,
                                 std::optional<double> one_way_depth) const {
  const TimeGrid grid = space_.grid;
  search.wanted_by = search.horizon;
  if (!exhaustive_) {
    search.wanted_by = std::min(search.horizon, wanted_by - start + 2 * grid.tick());
  }
  const double wait = one_way_depth ? one_way_contact(path, obstacle, search, *one_way_depth)
                                    : curve_contact(path, obstacle, search);
  const double offset = std::max(start, grid.round(start + wait));
  // A contact that is due at once must be one that an impulse can end, or it would come again.
  if (offset > start || wait == 0) return offset;
  const double rate = dot(obstacle.separation(path[0]).normal, path[1]);
  return rate < -search.noise ? start : start + grid.tick();
}

}  // namespace carom
