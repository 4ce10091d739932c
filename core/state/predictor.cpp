#include "core/state/predictor.hpp"

#include <algorithm>
#include <cassert>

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
      sides_in_closed_form_(std::ranges::all_of(
          bodies.scene().bodies,
          [](const Body& body) { return body.shape == Shape::disc || !body.collides; })),
      space_{.fall = bodies.world().gravity / 2,
             .period = boundary_ == Boundary::wrap ? bodies.world().size : Vec2{}} {}

void Predictor::open_epoch() {
  space_.lines = bodies_->arcs().lines().data();
  space_.grid = bodies_->frame().grid;
  for (Slot body{}; body < bodies_->end(); ++body) {
    if (bodies_->line(body).signed_radius == 0 || bodies_->is_fixed(body)) keep_sweep(body);
  }
}

inline double Predictor::arc_end(Slot body) const {
  return std::min(bodies_->expiry(body), bodies_->support(body).arc_end);
}

Predictor::Sweep Predictor::measure_sweep(Slot body) const {
  const Line& line = bodies_->line(body);
  const std::span<const Vec2> terms = bodies_->arcs().terms(body);
  const double duration = arc_end(body) - line.since;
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
  if (!bodies_->is_solid(body) && boundary_ != Boundary::wrap) return;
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
         bodies_->is_solid_disc(a) && bodies_->is_solid_disc(b);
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
  assert(!bodies_->is_fixed(body));
  Prediction best{skin_exit(body), body, Target::skin_exit()};
  if (const double end = bodies_->support(body).arc_end; end < kInfinity) {
    consider(best, end, Target::arc_end());
  }
  if (!bodies_->is_solid(body)) {
    if (boundary_ == Boundary::wrap) consider_sides(best);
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
  if (found.passed_over != 0) consider_curves(best);
  return best;
}

void Predictor::consider_closed_forms(Prediction& best, bool but_alike) const {
  const Slot body = best.body;
  const Line& line = bodies_->line(body);
  const Vec2 term = only_term(bodies_->arcs().terms(body));
  for (const Slot other : neighbours_->of(body)) {
    const Line& theirs = bodies_->line(other);
    if ((but_alike && fall_alike(line, theirs)) || !have_closed_form(body, other)) continue;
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
    if (fall_alike(line, bodies_->line(other)) || have_closed_form(body, other)) continue;
    const Sweep theirs = sweep_of(other);
    for_images(body, other, [&](Vec2 image) {
      const Vec2 low = own.low - image;
      const Vec2 high = own.high - image;
      const bool meet = low.x <= theirs.high.x && theirs.low.x <= high.x &&
                        low.y <= theirs.high.y && theirs.low.y <= high.y;
      if ((meet || exhaustive_) && !support.slides_on(other)) consider_curve(best, other, image);
    });
  }
}

/// `image` is added to the position of `other`.
void Predictor::consider_curve(Prediction& best, Slot other, Vec2 image) const {
  const Bodies& bodies = *bodies_;
  const bool leads = bodies.is_fixed(other) || bodies.id_of(best.body) < bodies.id_of(other);
  const Slot first = leads ? best.body : other;
  const Slot second = leads ? other : best.body;
  const Line& a = bodies.line(first);
  const Line& b = bodies.line(second);
  const double start = std::max(a.since, b.since);
  Curve path(a, bodies.arcs().terms(first), start);
  const Curve other_path(b, bodies.arcs().terms(second), start);
  const ContactSearch search{
      .horizon = std::min(arc_end(first), arc_end(second)) - start,
      .slop = std::max(bodies.slop(first, a.position), bodies.slop(second, b.position)),
      .noise = speed_noise(max_norm(path[1]), max_norm(other_path[1]))};
  path.subtract(other_path);
  path.move((a.position - b.position) + (leads ? -image : image));
  const Obstacle obstacle = bodies.is_solid_disc(first) && bodies.is_solid_disc(second)
                                ? Obstacle(bodies.radius(first) + bodies.radius(second))
                                : Obstacle(bodies.body(first), bodies.body(second));
  consider(best, contact_offset(path, obstacle, search, start, best.offset), other);
}

void Predictor::consider_sides(Prediction& best) const {
  const Slot body = best.body;
  if (!sides_in_closed_form_ || !bodies_->arcs().terms(body).empty() ||
      !bodies_->support(body).is_free_flight()) {
    consider_sides_on_curve(best);
    return;
  }
  const Line& line = bodies_->line(body);
  const double margin = boundary_ == Boundary::walls ? line.signed_radius : 0;
  for (const int axis : {0, 1}) {
    const double far = bodies_->world().size[axis] - margin;
    consider(best, line_crossing(line, axis, margin, far, space_.grid),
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
    if ((!reaches && !exhaustive_) || bodies_->support(body).slides_on(wall)) continue;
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
                                 double start, double wanted_by) const {
  const TimeGrid grid = space_.grid;
  search.wanted_by = search.horizon;
  if (!exhaustive_) {
    search.wanted_by = std::min(search.horizon, wanted_by - start + 2 * grid.tick());
  }
  const double wait = curve_contact(path, obstacle, search);
  const double offset = grid.round(start + wait);
  // A contact that is due at once must be one that an impulse can end, or it would come again.
  if (offset > start || wait == 0) return offset;
  const double rate = dot(obstacle.separation(path[0]).normal, path[1]);
  return rate < -search.noise ? start : start + grid.tick();
}

}  // namespace carom
