#include "core/audit/overlap_window.hpp"

#include <algorithm>
#include <numeric>

#include "core/audit/contact.hpp"
#include "core/audit/pairing.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// A slab of time is halved if its pairs take more steps than this for each leg, as they do where
/// bodies fly far between collisions.
constexpr std::size_t kStepsPerLeg = 24;
constexpr int kMaxHalvings = 40;

/// Its budget of steps is as if it had this many legs more.
constexpr std::size_t kLeastLegs = 256;

/// Discs count as clear of each other at this share of their squared reach.
constexpr double kTouching = 1 - 1e-11;

/// Whether two legs are lines whose squared distance stays above `least`.
[[gnu::always_inline]] inline bool stay_apart(const OverlapWindow::Leg& a,
                                              const OverlapWindow::Leg& b, Vec2 shift,
                                              OverlapWindow::Interval time, double least) {
  const Vec2 velocity = a.velocity - b.velocity;
  const Vec2 start = a.position + a.velocity * (time.from - a.time.from) + shift -
                     (b.position + b.velocity * (time.from - b.time.from));
  const Vec2 end = start + velocity * (time.to - time.from);
  const double miss = cross(start, velocity);
  // Below 0 if they are closest in between, and too close then. Branches could not be predicted.
  const double between = std::max(std::max(dot(start, velocity), -dot(end, velocity)),
                                  miss * miss - least * length_squared(velocity));
  const double at_ends = std::min(length_squared(start), length_squared(end)) - least;
  return std::min(between, at_ends) >= 0 && a.term_count + b.term_count == 0;
}

/// The places at which the centre of any body that moves is well clear of the world's sides.
Bounds inside_of(const Scene& scene) {
  constexpr double kFar = 1e300;
  if (scene.world.boundary == Boundary::open) return {{-kFar, -kFar}, {kFar, kFar}};
  double margin = 0;
  for (const Body& body : scene.bodies) {
    if (!body.fixed) margin = std::max(margin, max_norm(half_extent(body)));
  }
  margin += 1e-9 * max_norm(scene.world.size);
  return Bounds{{}, scene.world.size}.grown({-margin, -margin});
}

bool is_far_inside(const OverlapWindow::Leg& leg, const Bounds& inside) {
  const Vec2 end = leg.position + leg.velocity * (leg.time.to - leg.time.from);
  return leg.term_count == 0 && inside.meets({leg.position, leg.position}) &&
         inside.meets({end, end});
}

}  // namespace

OverlapWindow::OverlapWindow(const Scene& scene, double length)
    : scene_(scene), length_(length), inside_(inside_of(scene)) {}

void OverlapWindow::open(DoubleDouble epoch_start, double from) {
  epoch_start_ = epoch_start;
  time_ = {from, from};
  legs_.clear();
  terms_.clear();
  suspects_.clear();
  overlapping_.clear();
}

bool OverlapWindow::add_leg(BodyId body, double offset, const Arcs& arcs, bool after_wrap) {
  const Line& line = arcs.line(body);
  if (offset <= std::max(line.since, time_.from)) return false;
  const std::span<const Vec2> terms = arcs.terms(body);
  Leg& leg = legs_.emplace_back();
  leg.time = {line.since, offset};
  leg.position = line.position;
  leg.velocity = line.velocity;
  leg.first_term = terms_.size();
  leg.body = body;
  leg.term_count = static_cast<std::uint8_t>(terms.size());
  leg.after_wrap = after_wrap;
  if (!terms.empty()) terms_.insert(terms_.end(), terms.begin(), terms.end());
  return true;
}

void OverlapWindow::add_last_leg(BodyId body, Interval time) {
  if (time.to <= std::max(time.from, time_.from)) return;
  legs_.push_back(
      {.time = time, .position = scene_.bodies[body].position, .velocity = {}, .body = body});
}

void OverlapWindow::close(double offset, const Arcs& arcs, const Holds& holds) {
  time_.to = offset;
  moving_legs_ = legs_.size();
  for (BodyId body = 0; body < arcs.size(); ++body) {
    if (arcs.mass(body) == kInfinity && scene_.bodies[body].fixed && arcs.is_present(body))
      add_leg(body, offset, arcs, false);
  }
  first_steps_ = holds.first_steps();
}

void OverlapWindow::search() {
  for (const Leg& leg : std::span(legs_).first(moving_legs_)) {
    if (!is_far_inside(leg, inside_)) check_boundary(leg);
  }
  sort_legs();
  check_pairs(time_, 0);
}

void OverlapWindow::sort_legs() {
  const std::span<const Leg> moving = std::span(legs_).first(moving_legs_);
  std::vector<std::uint32_t> places(scene_.bodies.size() + 1);
  for (const Leg& leg : moving) ++places[leg.body + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  sorted_.resize(moving.size());
  for (const Leg& leg : moving) sorted_[places[leg.body]++] = leg;
  sorted_.insert(sorted_.end(), legs_.begin() + std::ssize(moving), legs_.end());
}

Path OverlapWindow::path_of(const Leg& leg, double offset) const {
  return {leg.position, leg.velocity, std::span(terms_).subspan(leg.first_term, leg.term_count),
          offset - leg.time.from};
}

inline Bounds OverlapWindow::centre_bounds(const Leg& leg, Interval time) const {
  const double from = std::max(time.from, leg.time.from);
  const double duration = std::min(time.to, leg.time.to) - from;
  Vec2 start = leg.position + leg.velocity * (from - leg.time.from);
  Vec2 velocity = leg.velocity;
  Vec2 bend{};
  if (leg.term_count > 0) {
    const Path path = path_of(leg, from);
    start = path.coefficients[0];
    velocity = path.coefficients[1];
    for (std::size_t k = path.degree; k >= 2; --k) {
      const Vec2 term = path.coefficients[k];
      bend = (bend + Vec2{std::abs(term.x), std::abs(term.y)}) * duration;
    }
  }
  const Vec2 end = start + velocity * duration;
  Bounds bounds{start, start};
  bounds.include({end, end});
  return bounds.grown(bend * duration);
}

void OverlapWindow::check_boundary(const Leg& leg) {
  const World& world = scene_.world;
  const Body& body = scene_.bodies[leg.body];
  const Interval time{std::max(leg.time.from, time_.from), leg.time.to};
  const Bounds centres = centre_bounds(leg, time);
  if (!is_finite(centres.low) || !is_finite(centres.high)) {
    suspects_.push_back({{leg.body, leg.body}, &leg, &leg, {}, time});
    return;
  }
  if (world.boundary == Boundary::open) return;
  if (world.boundary == Boundary::walls && !(is_solid(body) && is_dynamic(body))) return;
  // In a wrapped world it is the centre that stays inside, so each side stands further out.
  const Vec2 outset = world.boundary == Boundary::wrap ? half_extent(body) : Vec2{};
  const Bounds reach = centres.grown(half_extent(body) - outset);
  for (const Wall wall : kWalls) {
    const int axis = axis_of(wall);
    if (is_far(wall) ? reach.high[axis] <= world.size[axis] : reach.low[axis] >= 0) continue;
    const Vec2 origin = wall_origin(world, wall) + (is_far(wall) ? outset : -outset);
    check({{leg.body, wall}, &leg, nullptr, -origin, time});
  }
}

void OverlapWindow::check_pairs(Interval slab, int depth) {
  lay_tracks(slab);
  const double middle = slab.from + (slab.to - slab.from) / 2;
  const bool may_halve = depth < kMaxHalvings && slab.from < middle && middle < slab.to;
  std::size_t budget = kStepsPerLeg * kLeastLegs;
  for (const Track& track : tracks_) budget += kStepsPerLeg * track.legs.size();

  std::size_t steps = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  const bool affordable =
      visit_meeting_pairs(swept_, outlines_, [&](std::uint32_t i, std::uint32_t j) {
        const Track& a = tracks_[i];
        const Track& b = tracks_[j];
        const BodyId first = a.body;
        const BodyId second = b.body;
        if (first < second) pairs.emplace_back(i, j);
        if (second < first) pairs.emplace_back(j, i);
        // Only the steps that a shorter slab would save are counted.
        steps += a.legs.size() + b.legs.size() - (b.at_start.meets(a.at_start.bounds) ? 2 : 1);
        return steps <= budget || !may_halve;
      });
  if (affordable) {
    for (const auto& [i, j] : pairs) follow_pair(tracks_[i], tracks_[j], slab);
  } else {
    pairs = {};
    check_pairs({slab.from, middle}, depth + 1);
    check_pairs({middle, slab.to}, depth + 1);
  }
}

void OverlapWindow::lay_tracks(Interval slab) {
  tracks_.clear();
  swept_.clear();
  outlines_.clear();
  const auto outside = [slab](const Leg& leg) {
    return leg.time.to <= slab.from || leg.time.from >= slab.to;
  };
  for (auto first = sorted_.begin(); first != sorted_.end();) {
    auto last = std::next(first);
    if (!outside(*first)) {
      last = std::find_if(last, sorted_.end(), [&](const Leg& leg) {
        return leg.body != first->body || leg.after_wrap || outside(leg);
      });
      if (is_solid(scene_.bodies[first->body])) add_track({first, last}, slab);
    }
    first = last;
  }
}

void OverlapWindow::add_track(std::span<const Leg> legs, Interval slab) {
  const Body& body = scene_.bodies[legs[0].body];
  const Vec2 half = half_extent(body);
  const Vec2 along = body.shape == Shape::segment ? body.to - body.from : Vec2{};
  const double start = std::max(slab.from, legs[0].time.from);
  const Bounds at_start = centre_bounds(legs[0], {start, start}).grown(half);
  Bounds swept = at_start;
  for (const Leg& leg : legs) swept.include(centre_bounds(leg, slab).grown(half));
  if (!is_finite(swept.low) || !is_finite(swept.high)) return;

  // Two bodies that overlap on a torus both have an image that covers a point of the world.
  const Vec2 size = scene_.world.size;
  const int images = scene_.world.boundary == Boundary::wrap ? 1 : 0;
  for (int x = -images; x <= images; ++x) {
    for (int y = -images; y <= images; ++y) {
      const Vec2 shift{x * size.x, y * size.y};
      if (images > 0 && !swept.moved(shift).meets({{}, size})) continue;
      tracks_.push_back(
          {legs, shift, {at_start.moved(shift), along}, body.position, body.radius, legs[0].body});
      if (legs.data() >= sorted_.data() + moving_legs_) {
        outlines_.push_back(tracks_.back().at_start);
      } else {
        swept_.push_back(swept.moved(shift));
      }
    }
  }
}

void OverlapWindow::follow_pair(const Track& a, const Track& b, Interval slab) {
  const Vec2 shift = a.shift - b.shift;
  const Pair pair{a.body, b.body};
  // Most pairs of a gas are two discs on lines that never come within reach, and that have no
  // overlap at the start to keep track of.
  const double reach = a.radius + b.radius;
  const bool are_plain_discs =
      a.radius != 0 && b.radius != 0 &&
      length_squared(nearest_image(scene_.world, a.origin - b.origin)) > kTouching * reach * reach;
  auto first = a.legs.begin();
  auto second = b.legs.begin();
  while (first != a.legs.end() && second != b.legs.end()) {
    const Interval time{std::max(slab.from, std::max(first->time.from, second->time.from)),
                        std::min(slab.to, std::min(first->time.to, second->time.to))};
    const double least = first_steps_.empty() ? reach : reach - pile_overlap(pair, time.to);
    if (!(are_plain_discs && stay_apart(*first, *second, shift, time, kTouching * least * least)) &&
        time.from < time.to) [[unlikely]] {
      check({pair, &*first, &*second, shift, time});
    }
    const auto first_ends = static_cast<int>(first->time.to < second->time.to);
    first += first_ends;
    second += 1 - first_ends;
  }
}

double OverlapWindow::pile_overlap(Pair pair, double offset) const {
  if (first_steps_.empty()) return 0;
  const auto [body, other] = pair;
  const double first_step =
      std::min(first_steps_[body], other.is_wall() ? kInfinity : first_steps_[other.body()]);
  if (!(first_step < kInfinity && first_step < time_of(offset))) return 0;
  return kPileOverlap * size_of_pair(scene_, length_, body, other);
}

OverlapWindow::Approach OverlapWindow::approach_of(const Encounter& encounter) const {
  const auto& [pair, first, second, shift, time] = encounter;
  Approach approach{Keepout(scene_, pair.first, pair.second), path_of(*first, time.from),
                    time.to - time.from};
  double distance = 0;
  if (second != nullptr) {
    approach.path -= path_of(*second, time.from);
    distance = max_norm(first->position) + max_norm(second->position) +
               (max_norm(first->velocity) + max_norm(second->velocity)) * time.to;
  }
  approach.path.coefficients[0] += shift;
  approach.leeway = approach.keepout.leeway(distance);
  if (second != nullptr || scene_.world.boundary != Boundary::wrap) {
    approach.allowed = pile_overlap(pair, time.to);
    const bool start_together = pair.second.is_wall() || !(scene_.bodies[pair.first].late ||
                                                           scene_.bodies[pair.second.body()].late);
    approach.starts_overlapped =
        start_together && approach.keepout.starting_gap() < -approach.leeway / 2;
  }
  return approach;
}

void OverlapWindow::check(const Encounter& encounter) {
  const auto [body, other] = encounter.pair;
  const Body& first = scene_.bodies[body];
  const Body& second = other.is_wall() ? first : scene_.bodies[other.body()];
  if (!other.is_wall() && !is_dynamic(first) && !is_dynamic(second)) return;
  const bool may_be_excused = first.late || second.late || first.one_way || second.one_way;
  const Approach approach = approach_of(encounter);
  if (approach.starts_overlapped ||
      (approach.intrusion() && (may_be_excused || overlapping_.insert(encounter.pair).second))) {
    suspects_.push_back(encounter);
  }
}

}  // namespace carom
