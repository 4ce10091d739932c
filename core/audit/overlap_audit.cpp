#include "core/audit/overlap_audit.hpp"

#include <algorithm>
#include <numeric>

#include "core/audit/contact.hpp"
#include "core/audit/pairing.hpp"
#include "core/history/wording.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// A window closes at this many legs for each body.
constexpr std::size_t kLegsPerBody = 3;
constexpr std::size_t kLeastLegs = 256;

/// A slab of time is halved if its pairs take more steps than this for each leg, as they do where
/// bodies fly far between collisions.
constexpr std::size_t kStepsPerLeg = 24;
constexpr int kMaxHalvings = 40;

/// Past this many findings a run is broken for certain, and following it is no use.
constexpr std::size_t kMaxReported = 1000;

}  // namespace

OverlapAudit::OverlapAudit(const Scene& scene, const Holds& holds, Findings& findings)
    : scene_(scene),
      holds_(holds),
      findings_(findings),
      length_(typical_length(scene)),
      wrapped_(scene.bodies.size()) {}

void OverlapAudit::on_epoch(const Epoch& epoch, const Arcs& /*arcs*/) {
  epoch_start_ = epoch.start;
  window_start_ = 0;
}

void OverlapAudit::on_arc_end(BodyId body, double offset, const Arcs& arcs) {
  add_leg(body, offset, arcs);
}

void OverlapAudit::on_event(const ReplayedEvent& replayed, const Arcs& arcs) {
  const Event& event = replayed.event;
  if (event.kind() == EventKind::wrap) wrapped_[event.first] = true;
  if (legs_.size() < kLeastLegs + kLegsPerBody * arcs.size()) return;
  for (BodyId body = 0; body < arcs.size(); ++body) {
    if (!scene_.bodies[body].fixed) add_leg(body, event.offset, arcs);
  }
  close_window(event.offset, arcs);
}

void OverlapAudit::on_epoch_end(double offset, const Arcs& arcs) { close_window(offset, arcs); }

void OverlapAudit::add_leg(BodyId body, double offset, const Arcs& arcs) {
  const Line& line = arcs.line(body);
  if (offset <= std::max(line.since, window_start_)) return;
  const std::span<const Vec2> terms = arcs.terms(body);
  legs_.push_back({.time = {line.since, offset},
                   .position = line.position,
                   .velocity = line.velocity,
                   .first_term = terms_.size(),
                   .body = body,
                   .term_count = static_cast<std::uint8_t>(terms.size()),
                   .after_wrap = wrapped_[body]});
  terms_.insert(terms_.end(), terms.begin(), terms.end());
  wrapped_[body] = false;
}

void OverlapAudit::close_window(double offset, const Arcs& arcs) {
  if (!legs_.empty() && reported_.size() < kMaxReported) {
    const Interval window{window_start_, offset};
    for (const Leg& leg : legs_) check_boundary(leg, window);
    sort_legs();
    for (BodyId body = 0; body < arcs.size(); ++body) {
      if (scene_.bodies[body].fixed) add_leg(body, offset, arcs);
    }
    sorted_.insert(sorted_.end(), legs_.begin() + std::ssize(sorted_), legs_.end());
    check_pairs(window, 0);
  }
  legs_.clear();
  terms_.clear();
  window_start_ = offset;
}

void OverlapAudit::sort_legs() {
  std::vector<std::size_t> places(scene_.bodies.size() + 1);
  for (const Leg& leg : legs_) ++places[leg.body + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  sorted_.resize(legs_.size());
  for (const Leg& leg : legs_) sorted_[places[leg.body]++] = leg;
}

Path OverlapAudit::path_of(const Leg& leg, double offset) const {
  return {leg.position, leg.velocity, std::span(terms_).subspan(leg.first_term, leg.term_count),
          offset - leg.time.from};
}

Bounds OverlapAudit::centre_bounds(const Leg& leg, Interval time) const {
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

void OverlapAudit::check_boundary(const Leg& leg, Interval window) {
  const World& world = scene_.world;
  const Body& body = scene_.bodies[leg.body];
  const Interval time{std::max(leg.time.from, window.from), leg.time.to};
  const Bounds centres = centre_bounds(leg, time);
  if (!is_finite(centres.low) || !is_finite(centres.high)) {
    if (reported_.emplace(leg.body, leg.body).second) {
      findings_.add(time_at(epoch_start_, time.from),
                    party_text(leg.body) + " has no finite place");
    }
    return;
  }
  if (world.boundary == Boundary::open) return;
  if (world.boundary == Boundary::walls && !is_solid(body)) return;
  // In a wrapped world it is the centre that stays inside, so each side stands further out.
  const Vec2 outset = world.boundary == Boundary::wrap ? half_extent(body) : Vec2{};
  const Bounds reach = centres.grown(half_extent(body) - outset);
  for (const Wall wall : kWalls) {
    const int axis = axis_of(wall);
    if (is_far(wall) ? reach.high[axis] <= world.size[axis] : reach.low[axis] >= 0) continue;
    Path path = path_of(leg, time.from);
    path.coefficients[0] -= wall_origin(world, wall) + (is_far(wall) ? outset : -outset);
    check_path({leg.body, wall}, path, time, 0);
  }
}

void OverlapAudit::check_pairs(Interval slab, int depth) {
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
        const BodyId first = a.legs[0].body;
        const BodyId second = b.legs[0].body;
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

void OverlapAudit::lay_tracks(Interval slab) {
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

void OverlapAudit::add_track(std::span<const Leg> legs, Interval slab) {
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
      tracks_.push_back({legs, shift, {at_start.moved(shift), along}});
      if (body.fixed) {
        outlines_.push_back(tracks_.back().at_start);
      } else {
        swept_.push_back(swept.moved(shift));
      }
    }
  }
}

void OverlapAudit::follow_pair(const Track& a, const Track& b, Interval slab) {
  const Vec2 shift = a.shift - b.shift;
  auto first = a.legs.begin();
  auto second = b.legs.begin();
  while (first != a.legs.end() && second != b.legs.end()) {
    const Interval time{std::max({slab.from, first->time.from, second->time.from}),
                        std::min({slab.to, first->time.to, second->time.to})};
    if (time.from < time.to && !pass_clear(*first, *second, shift, time)) {
      Path path = path_of(*first, time.from);
      path -= path_of(*second, time.from);
      path.coefficients[0] += shift;
      const double distance = max_norm(first->position) + max_norm(second->position) +
                              (max_norm(first->velocity) + max_norm(second->velocity)) * time.to;
      check_path({first->body, second->body}, path, time, distance);
    }
    ++(first->time.to < second->time.to ? first : second);
  }
}

double OverlapAudit::pile_overlap(Pair pair, double offset) const {
  const auto [body, other] = pair;
  if (!holds_.has_stepped(body, other) ||
      !holds_.has_stepped(body, other, just_before(time_at(epoch_start_, offset)))) {
    return 0;
  }
  return kPileOverlap * size_of_pair(scene_, length_, body, other);
}

/// The quick answer for most pairs of a gas: two discs on lines that never come within reach, and
/// that have no overlap at the start to keep track of.
bool OverlapAudit::pass_clear(const Leg& a, const Leg& b, Vec2 shift, Interval time) const {
  const Body& first = scene_.bodies[a.body];
  const Body& second = scene_.bodies[b.body];
  if (a.term_count + b.term_count > 0 || first.radius == 0 || second.radius == 0) return false;
  const double reach = first.radius + second.radius;
  const double least = reach - pile_overlap({a.body, b.body}, time.to);
  const Vec2 velocity = a.velocity - b.velocity;
  const Vec2 apart = a.position + a.velocity * (time.from - a.time.from) + shift -
                     (b.position + b.velocity * (time.from - b.time.from));
  const double closing = -dot(apart, velocity);
  const double nearest =
      closing > 0 ? std::min(closing / length_squared(velocity), time.to - time.from) : 0;
  constexpr double kTouching = 1 - 1e-11;
  return length_squared(apart + velocity * nearest) > kTouching * least * least &&
         length_squared(nearest_image(scene_.world, first.position - second.position)) >
             kTouching * reach * reach;
}

void OverlapAudit::check_path(Pair pair, const Path& path, Interval time, double distance) {
  const Keepout keepout(scene_, pair.first, pair.second);
  const double leeway = keepout.leeway(distance);
  const bool wraps = pair.second.is_wall() && scene_.world.boundary == Boundary::wrap;
  double allowed = wraps ? 0 : pile_overlap(pair, time.to);
  if (!wraps && keepout.starting_gap() < -leeway / 2) {
    // The tracks of a wrapped world do not come in order of time.
    const double now = time_at(epoch_start_, time.from);
    double& parted = parted_.try_emplace(pair, kInfinity).first->second;
    const Vec2 place = keepout.nearest_place(scene_.world, path.coefficients[0]);
    if (keepout.clearance(place).gap >= leeway) parted = std::min(parted, now);
    if (now < parted && !pair.second.is_wall()) return;
    // A body that starts in a wall may stay there, but not sink through it.
    if (now < parted) allowed -= 2 * keepout.starting_gap();
  }
  const std::optional<Intrusion> intrusion =
      find_intrusion(path, time.to - time.from, keepout, allowed, leeway);
  if (!intrusion || !reported_.insert(pair).second) return;
  const std::string depth = rough_text(intrusion->depth) + " m";
  findings_.add(
      time_at(epoch_start_, time.from + intrusion->delay),
      pair.second.is_wall()
          ? party_text(pair.first) + " is " + depth + " past " + party_text(pair.second)
          : party_text(pair.first) + " and " + party_text(pair.second) + " overlap by " + depth);
}

}  // namespace carom
