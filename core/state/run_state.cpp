#include "core/state/run_state.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/base/invariant.hpp"
#include "core/base/parallel.hpp"
#include "core/schedule/spatial_order.hpp"

namespace carom {
namespace {

/// The least skin, over a typical radius.
constexpr double kLeastSkin = 0.2;

/// The lists and the order of slots are made anew once the wear reaches this for each body. An
/// event adds 1, and a new neighbourhood `kRenewalWear`.
constexpr std::uint64_t kWearPerBody = 256;
constexpr std::uint64_t kRenewalWear = 16;
constexpr std::uint64_t kWorkWear = 2;  ///< Of the work that its parts have done.
constexpr std::uint64_t kNeverSorted = std::numeric_limits<std::uint64_t>::max();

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
    : bodies_(scene, keyframe),
      recorder_(std::move(recorder)),
      neighbours_(scene, all_pairs),
      predictor_(bodies_, neighbours_, queue_, all_pairs),
      kernels_(all_pairs ? general_kernels() : vector_kernels(scene.world.boundary)),
      wear_(kNeverSorted) {}

RunState::RunState(const RunState& whole, std::span<const Slot> members, double until, PartLog& log,
                   std::optional<NeighbourLists>& lists)
    : bodies_(whole.bodies_, members),
      recorder_(nullptr, 0, nullptr),
      log_(&log),
      neighbours_(lists ? std::move(*lists) : NeighbourLists(bodies_.scene(), /*everyone=*/false)),
      predictor_(bodies_, neighbours_, queue_, /*exhaustive=*/false),
      kernels_(whole.kernels_),
      has_lists_(true),
      must_reschedule_(true),
      prefetches_(bodies_.size() >= kPrefetchFrom),
      wear_(0) {
  queue_.reset(bodies_.arcs_.ids(), bodies_.awake_, until);
  predictor_.open_epoch();
  if (!std::exchange(lists, std::nullopt)) {
    rebuild_neighbours();
    return;
  }
  // The copies that went wrong in the earlier part are now somewhere else.
  for (Slot body{}; body < bodies_.end(); ++body) {
    const Neighbourhood& around = neighbours_.neighbourhood(body);
    const double strayed = length_squared(bodies_.rough_position(body) - around.centre);
    if (around.skin > 0 && strayed > around.skin * around.skin) renew_neighbours(body);
  }
}

NeighbourLists RunState::give_up_lists() {
  neighbours_.keep_trail(nullptr);
  return std::move(neighbours_);
}

void RunState::relink() {
  if (has_lists_) neighbours_.grow(bodies_.size());
  predictor_.grow();
}

void RunState::make_lists() {
  has_lists_ = true;
  ++layout_;
  rebuild_neighbours();
  queue_.reset(bodies_.arcs_.ids(), bodies_.awake_, bodies_.frame_.horizon);
  predictor_.start();
}

void RunState::drop_lists() {
  if (!std::exchange(has_lists_, false)) return;
  neighbours_.release();
  queue_ = EventQueue();
  changed_.clear();
  must_reschedule_ = true;
  is_scheduled_ = must_relist_ = false;
}

void RunState::adopt_clock(double offset, std::uint64_t work) {
  assert(!has_lists_);
  move_clock(offset);
  wear_ += kWorkWear * work;
  for (Slot body{}; body < bodies_.end() && bodies_.awake_.size() < bodies_.size(); ++body) {
    if (bodies_.line(body).since > 0 || !bodies_.is_idle(body)) bodies_.wake(body);
  }
}

void RunState::record_keyframe(std::vector<double> engine_state) {
  Keyframe keyframe = bodies_.arcs_.keyframe();
  keyframe.time = bodies_.frame_.start;
  keyframe.engine_state = std::move(engine_state);
  recorder_.add(std::move(keyframe));
}

double RunState::survey() {
  const double longest = bodies_.survey();
  if (wear_ <= kWearPerBody * bodies_.size()) return longest;
  wear_ = 0;
  std::size_t listed = 0;
  for (Slot body{}; body < bodies_.end(); ++body) listed += bodies_.listed_radius(body) > 0 ? 1 : 0;
  if (neighbours_.would_list_everyone(listed)) return longest;
  const std::vector<Slot> order = slots_in_spatial_order(bodies_);
  bodies_.reorder(order);
  ++layout_;
  if (has_lists_) rebuild_neighbours(order);
  return longest;
}

void RunState::open_epoch(Epoch epoch, double horizon, std::span<const double> expiries) {
  assert(changed_.empty() && !is_scheduled_);
  epoch.start = bodies_.frame_.start;
  bodies_.open_epoch(epoch, horizon, expiries);
  if (has_lists_) {
    queue_.reset(bodies_.arcs_.ids(), bodies_.awake_, horizon);
    predictor_.open_epoch();
  }
  if (epoch.terms.empty()) bodies_.drop_idle();
  recorder_.add(std::move(epoch));
  listen(listens_);
  prefetches_ = bodies_.awake_.size() >= kPrefetchFrom;
  top_speed_ = 0;
  must_reschedule_ = true;
}

void RunState::close_epoch(DoubleDouble next_start) {
  if (has_lists_) queue_.clear();
  bodies_.close_epoch(next_start);
  changed_.clear();
  is_scheduled_ = false;
}

void RunState::apply(const Change& change) {
  bodies_.require_finite(change.terms.view(), bodies_.id_of(change.first));
  const std::size_t earlier = changed_.size();
  const Event event = event_of(change.first, change.contents);
  const bool is_heard = listens_ && is_listed(event.kind());
  std::array<BodyState, 2> before{};
  if (is_heard) before[0] = bodies_.state(bodies_.slot_of(event.first));
  if (is_heard && event.second()) before[1] = bodies_.state(bodies_.slot_of(*event.second()));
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
  tally(event);
  if (is_heard) hear(event, before[0], before[1]);
  must_reschedule_ = true;
}

Event RunState::event_of(Slot first, const BasicContents<Slot>& contents) const {
  Event event{.offset = bodies_.now_, .first = bodies_.id_of(first)};
  const auto by_index = [&]<class Contents>(const Contents& what) -> EventContents {
    if constexpr (std::is_same_v<Contents, SlotBounce>) {
      const auto [low, high] = std::minmax({event.first, bodies_.id_of(what.second)});
      event.first = low;
      return Bounce{high, what.push};
    } else if constexpr (std::is_same_v<Contents, SlotImpact>) {
      return Impact{bodies_.id_of(what.partner), what.law, what.velocity_change};
    } else if constexpr (std::is_same_v<Contents, SlotSensing>) {
      return Sensing{bodies_.id_of(what.sensor), what.enters};
    } else {
      return what;
    }
  };
  event.contents = std::visit(by_index, contents);
  return event;
}

void RunState::tally(const Event& event) {
  Tallies& tallies = bodies_.tallies_;
  if (const auto* sensing = event.as<Sensing>()) {
    tallies.set_inside(event.first, sensing->sensor, sensing->enters);
    if (!sensing->enters) return;
    tallies.count_hit(sensing->sensor);
    if (bodies_.scene().bodies[sensing->sensor].removes) tallies.spend(event.first);
  } else if (event.partner()) {
    tallies.count_hit(event.first);
    if (event.second()) tallies.count_hit(*event.second());
  }
}

void RunState::listen(bool listens) {
  listens_ = listens;
  is_watched_ = listens || bodies_.awake_.size() < bodies_.size();
}

void RunState::hear(const Event& event, BodyState first_before, BodyState second_before) {
  const auto state_of = [this](BodyId id) { return bodies_.state(bodies_.slot_of(id)); };
  heard_.push_back({event, time_at(bodies_.frame_.start, event.offset), recorder_.progress().listed,
                    first_before, state_of(event.first), second_before,
                    event.second() ? state_of(*event.second()) : BodyState{}});
}

/// What `apply_collision` leaves out for a gas. `velocities` are those that the discs had before.
void RunState::note_collision(Slot first, const BasicContents<Slot>& contents,
                              std::array<Slot, 2> discs, std::array<Vec2, 2> velocities) {
  for (const Slot disc : discs) bodies_.wake(disc);
  if (!listens_) return;
  const Event event = event_of(first, contents);
  const auto before = [&](std::size_t k) {
    return BodyState{bodies_.line(discs[k]).position, velocities[k]};
  };
  const std::size_t leader = bodies_.id_of(discs[0]) == event.first ? 0 : 1;
  hear(event, before(leader), before(1 - leader));
}

bool RunState::add(BodyId id) {
  const bool is_rescaled = bodies_.extend_roster(id + 1);
  relink();
  queue_.grow();
  const Slot body = bodies_.slot_of(id);
  apply({body, Addition{}});
  bodies_.find_mutual_gravity();

  const Proxy proxy = first_proxy_of(body);
  if (is_rescaled) bodies_.wake_all();
  if (is_rescaled || (proxy.radius > 0 && !neighbours_.insert(body, proxy))) relist();
  if (!proxy.fixed || proxy.radius == 0) return is_rescaled;
  // A fixed body has no prediction of its own.
  for (const Slot other : find_near(proxy.position, proxy.radius)) {
    const Vec2 velocity = bodies_.line(other).velocity;
    if (bodies_.awake_.contains(other)) changed_.push_back({other, velocity, velocity});
  }
  return is_rescaled;
}

void RunState::remove(Slot body, Removal removal) {
  if (bodies_.listed_radius(body) > 0) neighbours_.erase(body, bodies_.id_of(body));
  bodies_.set_support(body, {});
  apply({body, removal});
  queue_.preset({.body = body});
  bodies_.tallies_.forget(bodies_.id_of(body));
  bodies_.find_mutual_gravity();
}

std::vector<Slot> RunState::find_near(Vec2 centre, double radius) {
  require_lists();
  std::vector<Slot> found;
  neighbours_.find_near(centre, radius, found);
  std::ranges::sort(found, {}, [this](Slot body) { return bodies_.id_of(body); });
  return found;
}

void RunState::apply(const RenewedArc& arc) {
  require_lists();
  bodies_.arcs_.advance_line(arc.body, bodies_.now_);
  if (!bodies_.expiries_.empty()) bodies_.expiries_[arc.body] = arc.expiry;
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
  relist();
}

void RunState::relist() {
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
    queue_.start_at(bodies_.now_);
    // Whatever meets an idle body finds that for itself.
    const auto preset = [this](Slot body) {
      if (bodies_.can_move(body) && !bodies_.is_idle(body))
        queue_.preset(kernels_.predict(predictor_, body));
    };
    if (2 * bodies_.awake_.size() < bodies_.size()) {
      bodies_.awake_.for_each(preset);
    } else {
      parallel_for_each(bodies_.size(), [&](std::uint32_t number) { preset(Slot{number}); });
    }
  } else if (must_relist_) {
    predict_all();
  } else {
    if (prefetches_) prefetch_neighbours();
    std::ranges::sort(changed_, {}, &ChangedBody::body);
    changed_.erase(std::ranges::unique(changed_, {}, &ChangedBody::body).begin(), changed_.end());
    for (const ChangedBody& change : changed_) {
      if (bodies_.can_move(change.body)) predict(change.body);
    }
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
      line.signed_radius != 0 ? std::abs(line.signed_radius) : bodies_.listed_radius(body);
  return {state.position, state.velocity, radius};
}

inline Proxy RunState::first_proxy_of(Slot body) const {
  Proxy proxy = proxy_of(body);
  proxy.fixed = !bodies_.can_move(body);
  proxy.id = bodies_.id_of(body);
  return proxy;
}

void RunState::rebuild_neighbours(std::span<const Slot> order) {
  BySlot<Proxy> proxies(bodies_.size());
  for (Slot body{}; body < bodies_.end(); ++body) proxies[body] = first_proxy_of(body);
  neighbours_.rebuild(proxies, kLeastSkin * bodies_.typical_size(), order);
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
  bodies_.awake_.for_each([this](Slot body) {
    if (bodies_.can_move(body)) predict(body);
  });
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
    check_invariant(bodies_.awake_.contains(body) || (bodies_.is_idle(body) && line.since == 0),
                    "each body is awake or idle");
    if (has_lists_ && number_of(body) % stride == sampled)
      neighbours_.validate(body, bodies_.state(body).position);
  }
  if (has_lists_) queue_.validate();
}

}  // namespace carom
