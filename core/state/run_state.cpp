#include "core/state/run_state.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/base/invariant.hpp"
#include "core/base/parallel.hpp"
#include "core/schedule/spatial_order.hpp"

namespace carom {
namespace {

/// Up to this many solid bodies, testing all pairs is quicker than keeping lists.
constexpr std::ptrdiff_t kFewForLists = 24;

/// The least skin, over a typical radius.
constexpr double kLeastSkin = 0.2;

/// The lists and the order of slots are made anew once the wear reaches this for each body. An
/// event adds 1, and a new neighbourhood `kRenewalWear`.
constexpr std::uint64_t kWearPerBody = 256;
constexpr std::uint64_t kRenewalWear = 16;
constexpr std::uint64_t kNeverListed = std::numeric_limits<std::uint64_t>::max();

/// With fewer bodies, their data stays in the cache by itself.
constexpr std::size_t kPrefetchFrom = 2048;

/// `validate` checks the lists of about this many bodies, since each costs a look at all.
constexpr std::uint32_t kValidatedLists = 8;

std::vector<Slot> slots_in_spatial_order(const Bodies& bodies) {
  std::vector<Vec2> positions(bodies.size());
  std::ranges::transform(bodies.arcs().lines(), positions.begin(), &Line::position);
  std::vector<Slot> slots(bodies.size());
  std::ranges::transform(spatial_order(positions), slots.begin(),
                         [](std::uint32_t number) { return Slot{number}; });
  return slots;
}

}  // namespace

RunState::RunState(const Scene& scene, const Keyframe* keyframe, Recorder recorder, bool all_pairs)
    : bodies_(scene),
      recorder_(std::move(recorder)),
      neighbours_(scene, bodies_.slots_, kLeastSkin * bodies_.typical_size(),
                  all_pairs || std::ranges::count_if(scene.bodies, is_solid) <= kFewForLists),
      predictor_(bodies_, neighbours_, queue_, all_pairs),
      kernels_(all_pairs ? general_kernels() : vector_kernels(scene.world.boundary)),
      prefetches_(scene.bodies.size() >= kPrefetchFrom),
      wear_(kNeverListed) {
  if (keyframe == nullptr) return;
  bodies_.arcs_.load(*keyframe);
  bodies_.frame_.start = keyframe->time;
}

void RunState::record_keyframe(std::vector<double> engine_state) {
  Keyframe keyframe = bodies_.arcs_.keyframe();
  keyframe.time = bodies_.frame_.start;
  keyframe.engine_state = std::move(engine_state);
  recorder_.add(std::move(keyframe));
}

double RunState::survey() {
  const double longest = bodies_.survey();
  if (neighbours_.lists_everyone()) {
    if (std::exchange(wear_, 0) == kNeverListed) rebuild_neighbours();
  } else if (wear_ >= kWearPerBody * bodies_.size()) {
    wear_ = 0;
    const std::vector<Slot> order = slots_in_spatial_order(bodies_);
    bodies_.reorder(order);
    rebuild_neighbours(order);
  }
  return longest;
}

void RunState::open_epoch(Epoch epoch, double horizon, std::span<const double> expiries) {
  assert(changed_.empty() && !is_scheduled_);
  epoch.start = bodies_.frame_.start;
  bodies_.open_epoch(epoch, horizon, expiries);
  recorder_.add(std::move(epoch));
  queue_.reset(bodies_.arcs_.ids(), horizon);
  predictor_.open_epoch();
  top_speed_ = 0;
  must_reschedule_ = true;
}

void RunState::close_epoch(DoubleDouble next_start) {
  bodies_.close_epoch(next_start);
  changed_.clear();
  is_scheduled_ = false;
}

void RunState::apply(const Change& change) {
  bodies_.require_finite(change.terms.view(), bodies_.id_of(change.first));
  const std::size_t earlier = changed_.size();
  const auto prepare = [this](Slot body) {
    bodies_.arcs_.advance(body, bodies_.now_);
    changed_.push_back({body, bodies_.line(body).velocity});
  };
  const auto apply_contents = [&](const auto& contents) {
    prepare(change.first);
    if (const std::optional<Slot> second = second_of(contents)) prepare(*second);
    if constexpr (std::is_same_v<decltype(contents), const NewArc&>) {
      const auto term_change = [&](std::size_t k) {
        const std::span<const Vec2> old = bodies_.arcs_.terms(change.first);
        return max_norm((k < change.terms.count ? change.terms.values[k] : Vec2{}) -
                        (k < old.size() ? old[k] : Vec2{}));
      };
      changed_.back().acceleration_change = 2 * term_change(0);
      changed_.back().jerk_change = 6 * term_change(1);
    }
    commit(change.first, contents, change.terms.view(), change.spins.view());
  };
  std::visit(apply_contents, change.contents);
  for (ChangedBody& each : std::span(changed_).subspan(earlier)) {
    each.velocity_after = bodies_.line(each.body).velocity;
    predictor_.note_change(each.body);
  }
  must_reschedule_ = true;
}

void RunState::apply(const RenewedArc& arc) {
  bodies_.arcs_.advance_line(arc.body, bodies_.now_);
  bodies_.expiries_[arc.body] = arc.expiry;
  commit(arc.body, Renewal{arc.terms.count}, arc.terms.view());
  const Vec2 velocity = bodies_.line(arc.body).velocity;
  changed_.push_back({arc.body, velocity, velocity});
  predictor_.note_change(arc.body);
  must_reschedule_ = true;
}

void RunState::apply(const PileLine& line) {
  bodies_.arcs_.advance_line(line.body, bodies_.now_);
  changed_.push_back({line.body, bodies_.line(line.body).velocity, line.velocity});
  bodies_.set_support(line.body, line.support);
  commit(line.body, NewArc{line.kind, 0, line.velocity}, {},
         {&line.spin, bodies_.turns(line.body) ? 1U : 0U});
  predictor_.note_change(line.body);
  must_reschedule_ = true;
}

void RunState::widen_neighbourhoods(double range) {
  if (neighbours_.lists_everyone() || neighbours_.range() >= range) return;
  neighbours_.set_range(range);
  rebuild_neighbours();
  must_relist_ = must_reschedule_ = true;
}

void RunState::set_support(Slot body, const Support& support) {
  bodies_.set_support(body, support);
  predictor_.note_change(body);
}

void RunState::reschedule() {
  if (bodies_.frame_.horizon == kInfinity) {
    // Nothing moves, so nothing is due.
  } else if (!is_scheduled_) {
    parallel_for_each(bodies_.size(), [this](std::uint32_t number) {
      const Slot body{number};
      if (!bodies_.is_fixed(body)) queue_.preset(kernels_.predict(predictor_, body));
    });
  } else if (must_relist_) {
    predict_all();
  } else {
    if (prefetches_) prefetch_neighbours();
    std::ranges::sort(changed_, {}, &ChangedBody::body);
    changed_.erase(std::ranges::unique(changed_, {}, &ChangedBody::body).begin(), changed_.end());
    for (const ChangedBody& change : changed_) predict(change.body);
  }
  changed_.clear();
  is_scheduled_ = true;
  must_reschedule_ = must_relist_ = false;
}

inline Proxy RunState::proxy_of(Slot body) const {
  const Line& line = bodies_.line(body);
  // A disc on a line needs no more than the line, which is in the cache.
  const BodyState state =
      line.signed_radius > 0
          ? BodyState{line.position + line.velocity * (bodies_.now_ - line.since), line.velocity}
          : bodies_.state(body);
  const double radius =
      line.signed_radius != 0 ? std::abs(line.signed_radius) : bodies_.radius(body);
  return {state.position, state.velocity, radius};
}

void RunState::rebuild_neighbours(std::span<const Slot> order) {
  BySlot<Proxy> proxies(bodies_.size());
  for (Slot body{}; body < bodies_.end(); ++body) {
    proxies[body] = proxy_of(body);
    proxies[body].fixed = bodies_.is_fixed(body);
  }
  neighbours_.rebuild(proxies, order);
}

void RunState::renew_neighbours(Slot body) {
  wear_ += kRenewalWear;
  neighbours_.renew(body, proxy_of(body), bodies_.arcs_.lines().data());
}

void RunState::leave_skin(Slot body) {
  renew_neighbours(body);
  predict(body);
  if (!neighbours_.is_outgrown()) [[likely]] {
    return;
  }
  // A cloud that flies apart has few collisions, so its epoch may last while its density changes
  // without limit.
  rebuild_neighbours();
  predict_all();
}

void RunState::predict_all() {
  for (Slot each{}; each < bodies_.end(); ++each) {
    if (!bodies_.is_fixed(each)) predict(each);
  }
}

void RunState::validate() const {
  const std::uint32_t stride = bodies_.size() / kValidatedLists + 1;
  const std::uint64_t sampled = recorder_.progress().epochs % stride;
  for (Slot body{}; body < bodies_.end(); ++body) {
    const Line& line = bodies_.line(body);
    check_invariant(bodies_.slot_of(bodies_.id_of(body)) == body, "slots and indices correspond");
    check_invariant(line.since >= 0 && line.since <= bodies_.now_, "each arc has begun by now");
    check_invariant(line.signed_radius == bodies_.signed_radius_for(body),
                    "each signed radius tells how its body moves");
    if (number_of(body) % stride == sampled)
      neighbours_.validate(body, bodies_.state(body).position);
  }
  queue_.validate();
}

}  // namespace carom
