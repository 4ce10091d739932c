#include "core/audit/overlap_audit.hpp"

#include <algorithm>

#include "core/history/wording.hpp"
#include "core/scene/contact_bounds.hpp"

namespace carom {
namespace {

/// A window closes at this many legs for each body.
constexpr std::size_t kLegsPerBody = 5;
constexpr std::size_t kLeastLegs = 256;

/// The windows that wait for their search hold about this many bodies at most, but may be one.
constexpr std::size_t kWaitingBodies = 1U << 19;

/// Past this many findings a run is broken for certain, and following it is no use.
constexpr std::size_t kMaxReported = 1000;

/// Whether a path that starts clear of a one-way body first goes into it from above. `up` is 1 if
/// the path is that of the other body, and -1 if it is the one-way body's own.
bool enters_from_above(const OverlapWindow::Approach& approach, double up) {
  constexpr double kLeastSlope = 1e-6;
  double clear = 0;
  double inside = approach.duration;
  for (int halvings = 0; halvings < 64; ++halvings) {
    const double middle = (clear + inside) / 2;
    (find_intrusion(approach.path, middle, approach.keepout, 0, approach.leeway) ? inside : clear) =
        middle;
  }
  Vec2 place{};
  for (std::size_t k = approach.path.degree + 1; k-- > 0;)
    place = place * inside + approach.path.coefficients[k];
  return up * approach.keepout.clearance(place).normal.y > kLeastSlope;
}

}  // namespace

OverlapAudit::OverlapAudit(const Scene& scene, const Holds& holds, Findings& findings)
    : scene_(scene),
      holds_(holds),
      findings_(findings),
      length_(typical_length(scene)),
      window_(std::make_shared<OverlapWindow>(scene, length_)),
      wrapped_(scene.bodies.size()),
      searches_(std::max<std::size_t>(kWaitingBodies / (scene.bodies.size() + 1), 1)) {}

void OverlapAudit::on_epoch(const Epoch& epoch, const Arcs& /*arcs*/) {
  epoch_start_ = epoch.start;
  window_->open(epoch_start_, 0);
}

void OverlapAudit::on_arc_end(BodyId body, double offset, const Arcs& arcs) {
  if (window_->add_leg(body, offset, arcs, wrapped_[body])) wrapped_[body] = false;
}

void OverlapAudit::on_event(const ReplayedEvent& replayed, const Arcs& arcs) {
  const Event& event = replayed.event;
  if (event.as<Wrap>() != nullptr) wrapped_[event.first] = true;
  if (event.as<Addition>() != nullptr) added_at_[event.first] = replayed.time;
  if (event.as<Removal>() != nullptr && scene_.bodies[event.first].fixed) {
    const auto added = added_at_.find(event.first);
    const double since =
        added == added_at_.end() ? 0 : std::max(0.0, offset_at(epoch_start_, added->second));
    window_->add_last_leg(event.first, {since, event.offset});
  }
  if (window_->legs() < kLeastLegs + kLegsPerBody * arcs.size()) return;
  for (BodyId body = 0; body < arcs.size(); ++body) {
    if (!scene_.bodies[body].fixed && arcs.is_present(body)) on_arc_end(body, event.offset, arcs);
  }
  close_window(event.offset, arcs);
}

bool OverlapAudit::was_added_overlapping(Pair pair, double now, bool overlaps) {
  if (!overlaps) added_overlapping_.erase(pair);
  for (const BodyId body : {pair.first, pair.second.body()}) {
    const auto added = added_at_.find(body);
    if (overlaps && added != added_at_.end() && added->second == now)
      added_overlapping_.insert(pair);
  }
  return added_overlapping_.contains(pair);
}

void OverlapAudit::on_epoch_end(double offset, const Arcs& arcs) { close_window(offset, arcs); }

void OverlapAudit::on_run_end(const Arcs& /*arcs*/) { searches_.finish_all(); }

void OverlapAudit::close_window(double offset, const Arcs& arcs) {
  if (window_->legs() > 0 && reported_.size() < kMaxReported) {
    const Findings::Turn turn = findings_.take_turn();
    window_->close(offset, arcs, holds_);
    if (window_->legs() < kLeastLegs) {  // It would take longer to wake a thread.
      window_->search();
      searches_.finish_all();
      judge(*window_, turn);
    } else {
      searches_.add([window = window_] { window->search(); },
                    [this, window = window_, turn] {
                      judge(*window, turn);
                      spares_.push_back(window);
                    });
      if (spares_.empty()) spares_.push_back(std::make_shared<OverlapWindow>(scene_, length_));
      window_ = std::move(spares_.back());
      spares_.pop_back();
    }
  }
  window_->open(epoch_start_, offset);
}

void OverlapAudit::judge(const OverlapWindow& window, Findings::Turn turn) {
  if (reported_.size() >= kMaxReported) return;
  for (const OverlapWindow::Encounter& encounter : window.suspects())
    judge(window, encounter, turn);
}

void OverlapAudit::judge(const OverlapWindow& window, const OverlapWindow::Encounter& encounter,
                         Findings::Turn turn) {
  const Pair pair = encounter.pair;
  const double now = window.time_of(encounter.time.from);
  if (pair.second == pair.first) {
    if (!reported_.insert(pair).second) return;
    findings_.add(turn, now, party_text(pair.first) + " has no finite place");
    return;
  }
  OverlapWindow::Approach approach = window.approach_of(encounter);
  if (approach.starts_overlapped) {
    // The tracks of a wrapped world do not come in order of time.
    const Keepout& keepout = approach.keepout;
    double& parted = parted_.try_emplace(pair, kInfinity).first->second;
    const Vec2 place = keepout.nearest_place(scene_.world, approach.path.coefficients[0]);
    if (keepout.clearance(place).gap >= approach.leeway) parted = std::min(parted, now);
    if (now < parted && !pair.second.is_wall()) return;
    // A body that starts in a wall may stay there, but not sink through it.
    if (now < parted) approach.allowed -= 2 * keepout.starting_gap();
  }
  if (!pair.second.is_wall()) {
    const bool overlaps =
        approach.keepout.clearance(approach.path.coefficients[0]).gap < -approach.leeway / 2;
    if (was_added_overlapping(pair, now, overlaps)) return;
    const bool is_first_one_way = scene_.bodies[pair.first].one_way;
    if ((is_first_one_way || scene_.bodies[pair.second.body()].one_way) &&
        (overlaps || !enters_from_above(approach, is_first_one_way ? -1 : 1))) {
      return;
    }
  }
  const std::optional<Intrusion> intrusion = approach.intrusion();
  if (!intrusion || !reported_.insert(pair).second) return;
  const std::string depth = rough_text(intrusion->depth) + " m";
  findings_.add(
      turn, window.time_of(encounter.time.from + intrusion->delay),
      pair.second.is_wall()
          ? party_text(pair.first) + " is " + depth + " past " + party_text(pair.second)
          : party_text(pair.first) + " and " + party_text(pair.second) + " overlap by " + depth);
}

}  // namespace carom
