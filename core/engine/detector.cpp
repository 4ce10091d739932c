#include "core/engine/detector.hpp"

#include <algorithm>

namespace carom {

Detector::Detector(const Stage& stage, const Neighbours& neighbours, const Agenda& agenda,
                   bool checking)
    : stage_(&stage),
      neighbours_(&neighbours),
      agenda_(&agenda),
      checking_(checking),
      only_discs_(std::ranges::all_of(
          stage.scene().bodies,
          [](const Body& body) { return body.shape == Shape::disc || !body.collides; })),
      boundary_(stage.world().boundary),
      images_(1) {
  if (boundary_ != Boundary::wrap) return;
  for (const double x : {0.0, -1.0, 1.0}) {
    for (const double y : {0.0, -1.0, 1.0}) {
      if (x != 0 || y != 0) images_.push_back({x * stage.world().size.x, y * stage.world().size.y});
    }
  }
}

void Detector::open_epoch() {
  straight_ = only_discs_ && !stage_->frame.curved;
  if (straight_) return;
  sweeps_.resize(stage_->size());
  for (BodyId body = 0; body < stage_->size(); ++body) note_change(body);
}

Forecast Detector::next_on_line(BodyId body, double now) const {
  const Line* const lines = stage_->arcs.lines().data();
  return conclude_on_line(
      body, now, skin_exit_on_line(lines[body], neighbours_->home(body), now),
      earliest_line(lines[body], lines, neighbours_->of(body), stage_->frame.grid));
}

Forecast Detector::conclude_on_line(BodyId body, double now, double leaves_at,
                                    EarliestLine pair) const {
  Appointment best{leaves_at, body, kLeavesSkin};
  const bool solid = neighbours_->home(body).skin > 0;
  const bool near_side = !solid || neighbours_->near_side(body);
  const bool across_seams = near_side && boundary_ == Boundary::wrap;
  if (across_seams || (near_side && solid && boundary_ == Boundary::walls))
    consider_sides_on_line(best);
  if ((pair.tied && pair.offset < kInfinity) || pair.offset <= now || across_seams || checking_) {
    consider_each_line(best, across_seams);
  } else if (pair.offset < kInfinity) {
    consider(best, pair.offset, pair.other);
  }
  return {best.offset, best.partner};
}

void Detector::consider_sides_on_line(Appointment& best) const {
  const Line& line = stage_->arcs.line(best.body);
  const double margin = boundary_ == Boundary::walls ? line.radius : 0;
  for (const int axis : {0, 1}) {
    const double far = stage_->world().size[axis] - margin;
    const BodyId wall = kLeftWall + 2 * axis + (line.velocity[axis] > 0 ? 1 : 0);
    consider(best, line_crossing(line, axis, margin, far, stage_->frame.grid), wall);
  }
}

void Detector::consider_each_line(Appointment& best, bool across_seams) const {
  const Arcs& arcs = stage_->arcs;
  for (const Vec2 image : std::span(images_).first(across_seams ? images_.size() : 1)) {
    for (const BodyId other : neighbours_->of(best.body)) {
      consider(best,
               line_contact(arcs.line(best.body), arcs.line(other), stage_->frame.grid, image),
               other);
    }
  }
}

double Detector::arc_end(BodyId body) const {
  const double horizon = stage_->frame.horizon;
  return stage_->is_plain() ? horizon : std::min(horizon, stage_->footings[body].arc_end);
}

Detector::Sweep Detector::sweep_of(BodyId body) const {
  const Line& line = stage_->arcs.line(body);
  const std::span<const Vec2> terms = stage_->arcs.terms(body);
  const double duration = arc_end(body) - line.since;
  Vec2 net{};
  Vec2 gross{};
  const auto add = [&](Vec2 term) {
    net = (net + term) * duration;
    gross = (gross + Vec2{std::abs(term.x), std::abs(term.y)}) * duration;
  };
  for (std::size_t k = terms.size(); k-- > 0;) add(terms[k]);
  add(line.velocity);
  const Vec2 back = (net - gross) / 2;
  const Vec2 forth = (net + gross) / 2;
  const double margin = 64 * stage_->slop(body, line.position);
  const Vec2 half =
      (line.radius > 0 ? Vec2{line.radius, line.radius} : half_extent(stage_->body(body))) +
      Vec2{margin, margin};
  return {line.position + back - half, line.position + forth + half};
}

double Detector::skin_exit_on_curve(BodyId body, double now) const {
  const Home& home = neighbours_->home(body);
  if (home.skin == kInfinity) return kInfinity;
  const std::span<const Vec2> terms = stage_->arcs.terms(body);
  const double duration = arc_end(body) - stage_->arcs.line(body).since;
  double acceleration = 0;
  for (std::size_t k = terms.size(); k-- > 0;) {
    const double size = std::abs(terms[k].x) + std::abs(terms[k].y);
    acceleration = acceleration * duration + size * static_cast<double>((k + 2) * (k + 1));
  }
  const BodyState state = stage_->arcs.state_at(body, now);
  // The path keeps within acceleration * t^2 / 2 of its tangent. That may use up half of the room,
  // and the tangent the rest.
  const Vec2 strayed = state.position - home.centre;
  const double bend = std::max(0.0, home.skin - length(strayed)) / 2;
  const double on_tangent =
      time_to_leave(strayed, state.velocity, home.skin - (acceleration > 0 ? bend : 0));
  return now +
         (acceleration > 0 ? std::min(on_tangent, std::sqrt(2 * bend / acceleration)) : on_tangent);
}

/// The one higher term of a disc on a parabola, or zero for one on a line.
inline std::optional<Vec2> Detector::fall_of(BodyId body) const {
  const std::span<const Vec2> terms = stage_->arcs.terms(body);
  if (terms.size() > 1 || stage_->arcs.line(body).radius == 0) return std::nullopt;
  return terms.empty() ? Vec2{} : terms.front();
}

Forecast Detector::next_on_curve(BodyId body, double now) {
  const Footing* const footing = stage_->is_plain() ? nullptr : &stage_->footings[body];
  const bool solid = neighbours_->home(body).skin > 0;
  Appointment best{solid ? skin_exit_on_curve(body, now) : kInfinity, body, kLeavesSkin};
  if (footing != nullptr) consider(best, footing->arc_end, kArcEnds);
  if (!solid && boundary_ != Boundary::wrap) return {best.offset, best.partner};

  // Discs that fall alike have a closed form. They go first, since an early contact with one of
  // them cuts the searches along curves short.
  const Arcs& arcs = stage_->arcs;
  const std::optional<Vec2> fall = fall_of(body);
  const std::span<const Vec2> images =
      std::span(images_).first(neighbours_->near_side(body) ? images_.size() : 1);
  curved_partners_.clear();
  for (const BodyId other : neighbours_->of(body)) {
    if (!fall || fall != fall_of(other)) {
      if (footing == nullptr || !footing->is_supported_by(other)) curved_partners_.push_back(other);
      continue;
    }
    for (const Vec2 image : images) {
      consider(best,
               falling_contact(arcs.line(body), arcs.line(other), *fall, stage_->frame.grid, image),
               other);
    }
  }

  if (boundary_ == Boundary::wrap ||
      (boundary_ == Boundary::walls && solid && neighbours_->near_side(body))) {
    consider_sides_on_curve(best);
  }
  const Sweep own = sweeps_[body];
  for (const BodyId other : curved_partners_) {
    const Sweep& theirs = sweeps_[other];
    for (const Vec2 image : images) {
      const Vec2 low = own.low + image;
      const Vec2 high = own.high + image;
      const bool meet = low.x <= theirs.high.x && theirs.low.x <= high.x &&
                        low.y <= theirs.high.y && theirs.low.y <= high.y;
      if (meet || checking_) consider_pair_on_curve(best, other, image);
    }
  }
  return {best.offset, best.partner};
}

void Detector::consider_sides_on_curve(Appointment& best) {
  static const Body centre_only{};
  const BodyId body = best.body;
  const Line& line = stage_->arcs.line(body);
  const Vec2 size = stage_->world().size;
  for (BodyId wall = kLeftWall; wall <= kTopWall; ++wall) {
    const int axis = wall_axis(wall);
    const bool reaches =
        is_far_wall(wall) ? sweeps_[body].high[axis] >= size[axis] : sweeps_[body].low[axis] <= 0;
    if (!reaches && !checking_) continue;
    if (!stage_->is_plain() && stage_->footings[body].is_supported_by(wall)) continue;
    path_.assign_displacement(stage_->arcs, body, line.since);
    path_.terms[0] = line.position;
    const Obstacle obstacle(boundary_ == Boundary::walls ? stage_->body(body) : centre_only, wall,
                            size);
    const ContactSearch search{.horizon = arc_end(body) - line.since,
                               .slop = stage_->slop(body, line.position),
                               .noise = speed_noise(max_norm(line.velocity), 0)};
    consider(best, contact_offset(obstacle, search, line.since, best.offset), wall);
  }
}

/// `image` is added to the position of the appointment's own body.
void Detector::consider_pair_on_curve(Appointment& best, BodyId other, Vec2 image) {
  const bool leads = stage_->is_fixed(other) || stage_->ids()[best.body] < stage_->ids()[other];
  const BodyId first = leads ? best.body : other;
  const BodyId second = leads ? other : best.body;
  const Line& a = stage_->arcs.line(first);
  const Line& b = stage_->arcs.line(second);
  const double start = std::max(a.since, b.since);
  path_.assign_displacement(stage_->arcs, first, start);
  other_path_.assign_displacement(stage_->arcs, second, start);
  const ContactSearch search{
      .horizon = std::min(arc_end(first), arc_end(second)) - start,
      .slop = std::max(stage_->slop(first, a.position), stage_->slop(second, b.position)),
      .noise = speed_noise(max_norm(path_.terms[1]), max_norm(other_path_.terms[1]))};
  path_.subtract(other_path_);
  path_.terms[0] += (a.position - b.position) + (leads ? image : -image);
  const Obstacle obstacle = a.radius > 0 && b.radius > 0
                                ? Obstacle(a.radius + b.radius)
                                : Obstacle(stage_->body(first), stage_->body(second));
  consider(best, contact_offset(obstacle, search, start, best.offset), other);
}

/// The contact of `path_`, which counts its time from the offset `start`.
double Detector::contact_offset(const Obstacle& obstacle, ContactSearch search, double start,
                                double wanted_by) const {
  const TimeGrid grid = stage_->frame.grid;
  search.wanted_by = search.horizon;
  if (!checking_) search.wanted_by = std::min(search.horizon, wanted_by - start + 2 * grid.tick());
  const double wait = curve_contact(path_, obstacle, search);
  const double offset = grid.round(start + wait);
  // A contact that is due at once must be one that an impulse can end, or it would come again.
  if (offset > start || wait == 0) return offset;
  const double rate = dot(obstacle.separation(path_.terms[0]).normal, path_.terms[1]);
  return rate < -search.noise ? start : start + grid.tick();
}

}  // namespace carom
