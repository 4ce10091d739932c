#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/history/replay.hpp"
#include "core/schedule/event_queue.hpp"
#include "core/schedule/neighbour_lists.hpp"
#include "core/state/bodies.hpp"
#include "core/state/change.hpp"
#include "core/state/part_log.hpp"
#include "core/state/prediction_kernels.hpp"
#include "core/state/predictor.hpp"
#include "core/state/recorder.hpp"

namespace carom {

/// The state of a run: the bodies, the record of their past, and the predictions of their next
/// events. It keeps the three in step, so `apply` is all that it takes to change an arc.
///
/// An epoch goes `survey`, `open_epoch`, any number of `apply` and `take_next`, and `close_epoch`.
class RunState {
 public:
  /// What `take_next` has come to.
  enum class Due : std::uint8_t {
    nothing,
    upkeep,  ///< A body left its skin, or its prediction was stale. That has been seen to.
    event,
  };

  /// Starts from `keyframe`, or if that is null at time 0. With `all_pairs` it lists every body as
  /// the neighbour of every other, and takes no shortcut. `scene` must outlive this.
  RunState(const Scene& scene, const Keyframe* keyframe, Recorder recorder, bool all_pairs);
  /// Of a part: it goes on from the present of `whole` with some of its `members`, up to the offset
  /// `until`, and tells `log` its events. It borrows the lists that an earlier part of the same
  /// members has left in `lists`, or makes them if that is empty.
  RunState(const RunState& whole, std::span<const Slot> members, double until, PartLog& log,
           std::optional<NeighbourLists>& lists);
  /// The parts of a copy still point to those of its original. So it serves only to be assigned
  /// back to that, which must then call `relink`.
  RunState(const RunState&) = default;
  RunState& operator=(const RunState&) = default;
  void relink();

  [[nodiscard]] const Bodies& bodies() const { return bodies_; }
  /// Only while it `has_lists`.
  [[nodiscard]] const NeighbourLists& neighbours() const { return neighbours_; }
  [[nodiscard]] const Recorder& recorder() const { return recorder_; }

  /// The neighbour lists are made only when they are needed: before any body is changed or any
  /// event is taken.
  void require_lists() {
    if (!has_lists_) make_lists();
  }
  [[nodiscard]] bool has_lists() const { return has_lists_; }

  /// Frees the lists and forgets all predictions, in the middle of an epoch.
  void drop_lists();

  /// Rises whenever slots change, and whenever it makes lists in order to change a body itself.
  [[nodiscard]] std::uint64_t layout() const { return layout_; }

  // While it has no lists, it can take over what its parts have come to.

  /// Threads may call it for different bodies at once.
  void adopt_flight(Slot body, const SlotArcs::Flights& from, Slot place) {
    bodies_.arcs_.take_flight(body, from, place);
  }

  /// Records one of their events, or where the recorder only counts, so many.
  void adopt_event(const SimpleEvent& event, std::span<const double> spins);
  void adopt_counts(std::uint64_t events, std::uint64_t listed) { recorder_.count(events, listed); }

  /// Once all flights are adopted, which has taken so much `work`.
  void adopt_clock(double offset, std::uint64_t work);

  // These are for a part.

  [[nodiscard]] bool is_part() const { return log_ != nullptr; }
  void keep_trail(std::vector<Stay>* trail) { neighbours_.keep_trail(trail); }

  /// It is of no use afterwards.
  [[nodiscard]] NeighbourLists give_up_lists();

  /// Records the bodies' state, and the engine's own with it. Only between two epochs.
  void record_keyframe(std::vector<double> engine_state);
  void transfer(Archive& archive) { bodies_.transfer(archive); }

  /// Hands the rest of a run that ends at `time` to the sink.
  void finish(double time) { recorder_.finish(time); }

  /// Takes the measure of the bodies' speeds. Returns how long the next epoch may be before the
  /// rounding of its times shows; infinity if nothing moves. Throws InputError.
  [[nodiscard]] double survey();

  /// Gives every body its arc, which holds up to the offset `horizon`, and records that.
  /// `expiries` are earlier offsets for each body by its index, or none.
  void open_epoch(Epoch epoch, double horizon, std::span<const double> expiries);

  /// Moves the clock on to `offset`, up to which no event is due.
  void move_clock(double offset) {
    assert(offset >= bodies_.now_);
    bodies_.now_ = offset;
  }

  /// Ends the epoch now. `next_start` is the present time.
  void close_epoch(DoubleDouble next_start);

  /// Changes one or two arcs now, records the event, and has those bodies predicted anew. More
  /// changes to them may follow, so that waits until the next event is taken. Throws InputError for
  /// terms that are not finite.
  void apply(const Change& change);

  /// Puts a late body into the world now. Returns whether the scales have changed with it, in which
  /// case the epoch must end before any event is taken.
  [[nodiscard]] bool add(BodyId id);

  /// Takes a body out of the world now.
  void remove(Slot body, Removal removal);

  /// `apply` of new terms.
  void apply(const RenewedArc& arc);

  /// The same with the support that goes with it.
  void apply(const PileLine& line);

  /// `apply` of the collision of two discs that fall alike, inlined and with no waiting. It
  /// restates their lines from now on and returns `law(take)`, which is to return `take(first,
  /// contents, spins)` or false. That is false too if either disc may touch something else. The
  /// caller must then `apply` a change to both.
  template <class Law>
  [[nodiscard]] bool apply_collision(Slot a, Slot b, Law law) {
    assert(fall_alike(bodies_.line(a), bodies_.line(b)) && changed_.empty());
    SlotArcs& arcs = bodies_.arcs_;
    arcs.advance(a, bodies_.now_);
    arcs.advance(b, bodies_.now_);
    // The search for their next contacts sees what else they touch at no extra cost, so the change
    // is made first, and taken back if need be.
    return law([&](Slot first, const auto& contents, std::span<const double> spins) {
      const std::array before{bodies_.line(a).velocity, bodies_.line(b).velocity};
      arcs.change(first, contents, {});
      if (prefetches_) prefetch_neighbours();
      if (!kernels_.predict_pair(predictor_, queue_, a, b)) [[unlikely]] {
        arcs.take_back(a, before[0]);
        arcs.take_back(b, before[1]);
        return false;
      }
      if (!spins.empty()) arcs.change_spins(first, contents, bodies_.now_, spins);
      record(first, contents, {}, spins);
      if (is_watched_) [[unlikely]] {
        note_collision(first, contents, {a, b}, before);
      }
      top_speed_ = std::max(
          {top_speed_, max_norm(bodies_.line(a).velocity), max_norm(bodies_.line(b).velocity)});
      return true;
    });
  }

  /// Whether a body may touch anything but `partner` now.
  [[nodiscard]] bool is_near_others(Slot body, SlotPartner partner) const {
    return predictor_.is_near_others(body, partner, /*but_alike=*/false);
  }

  /// The bodies in the world that may be within `radius` of `centre`, by index. Only those that
  /// collide or have to do with sensors are found.
  [[nodiscard]] std::vector<Slot> find_near(Vec2 centre, double radius);

  /// Whether a body that is sensed overlaps a sensor now.
  [[nodiscard]] bool overlaps(Slot body, Slot sensor) const {
    return predictor_.overlaps(body, sensor);
  }

  /// Whether to keep the listed events from now on, until `take_heard` hands them out. They lack
  /// their spins.
  void listen(bool listens);
  [[nodiscard]] bool listens() const { return listens_; }
  [[nodiscard]] std::vector<ReplayedEvent> take_heard() { return std::exchange(heard_, {}); }

  /// From now on the neighbour lists hold whatever is within `range` of a body.
  void widen_neighbourhoods(double range);

  /// Goes with an `apply` to the same body at this instant, unless the body stands still.
  void set_support(Slot body, const Support& support);

  /// The changes that wait for their predictions. A body is there once for each.
  [[nodiscard]] std::span<const ChangedBody> changed() const { return changed_; }

  /// The largest component of a velocity that an event of this epoch has left.
  [[nodiscard]] double top_speed() const { return top_speed_; }

  /// Moves the clock to the earliest prediction, if there is one by the offset `limit`. For an
  /// event it sets `next`, and the caller must `apply` a change to that body.
  [[nodiscard]] Due take_next(double limit, Prediction& next) {
    assert(has_lists_);
    if (must_reschedule_) reschedule();
    if (!queue_.pop(limit, next)) return Due::nothing;
    move_clock(next.offset);
    ++wear_;
    if (prefetches_) prefetch_bodies();
    if (next.target == Target::skin_exit()) {
      leave_skin(next.body);
    } else if (queue_.is_stale(next)) {
      predict(next.body);
    } else {
      return Due::event;
    }
    if (prefetches_) prefetch_neighbours();
    return Due::upkeep;
  }

  /// For prefetching: the bodies of the event that will probably come after `distance` others.
  [[nodiscard]] std::array<Slot, 2> bodies_after(std::size_t distance) const {
    const Prediction& coming = queue_.upcoming(distance);
    return {coming.body, coming.target.is_body() ? coming.target.body() : coming.body};
  }

  /// Checks the slots, the lines and the queue, and for a sample of bodies the neighbour lists.
  /// Only within an epoch. Throws std::logic_error.
  void validate() const;

  /// For a body whose event has come, and has left its arc as it was.
  void predict(Slot body) { queue_.set(kernels_.predict(predictor_, body)); }

 private:
  /// The other body that a change moves, if any.
  template <class Contents>
  [[nodiscard]] std::optional<Slot> second_of(const Contents& contents) const {
    if constexpr (std::is_same_v<Contents, SlotBounce>) return contents.second;
    if constexpr (std::is_same_v<Contents, SlotImpact>) {
      if (!bodies_.is_fixed(contents.partner)) return contents.partner.body();
    }
    if constexpr (std::is_same_v<Contents, SlotSensing>) {
      if (!bodies_.is_fixed(contents.sensor)) return contents.sensor;
    }
    return std::nullopt;
  }

  /// The one operation behind `apply`, for bodies that have been advanced to now.
  template <class Contents>
  void commit(Slot first, const Contents& contents, std::span<const Vec2> terms,
              std::span<const double> spins = {});

  template <class Contents>
  void record(Slot first, const Contents& contents, std::span<const Vec2> terms,
              std::span<const double> spins);

  [[nodiscard]] Event event_of(Slot first, const BasicContents<Slot>& contents) const;
  void tally(const Event& event);
  void hear(const Event& event, BodyState first_before, BodyState second_before);
  [[gnu::noinline]] void note_collision(Slot first, const BasicContents<Slot>& contents,
                                        std::array<Slot, 2> discs, std::array<Vec2, 2> velocities);

  void reschedule();

  // The queue knows the next few events, so their data can be on its way while this one runs: first
  // the bodies' own, and once that has come, their neighbours'. The two steps are kept apart, since
  // the cache can only fetch so many lines at a time.
  void prefetch_bodies() const;
  void prefetch_neighbours() const;

  [[nodiscard]] Proxy proxy_of(Slot body) const;
  [[nodiscard]] Proxy first_proxy_of(Slot body) const;  ///< For one that is on no list yet.
  void rebuild_neighbours(std::span<const Slot> order = {});
  void make_lists();

  void relist();
  void renew_neighbours(Slot body);
  void leave_skin(Slot body);

  void predict_all();

  Bodies bodies_;
  Recorder recorder_;
  PartLog* log_ = nullptr;

  NeighbourLists neighbours_;
  EventQueue queue_;
  Predictor predictor_;
  PredictionKernels kernels_;
  std::vector<ChangedBody> changed_;
  double top_speed_ = 0;
  bool has_lists_ = false;
  std::uint64_t layout_ = 0;
  bool must_reschedule_ = false;  ///< Some bodies wait for their predictions.
  bool is_scheduled_ = false;     ///< Every body has been predicted since the epoch opened.
  bool must_relist_ = false;      ///< The lists are new, so every body does.
  bool prefetches_ = false;       ///< The bodies are too many to stay in the cache.
  bool listens_ = false;
  bool is_watched_ = false;  ///< It listens, or some body is not awake.
  std::vector<ReplayedEvent> heard_;
  std::uint64_t wear_;  ///< How far the neighbour lists and the order of slots have aged.
};

template <class Contents>
void RunState::commit(Slot first, const Contents& contents, std::span<const Vec2> terms,
                      std::span<const double> spins) {
  const std::optional<Slot> second = second_of(contents);
  assert(bodies_.line(first).since == bodies_.now_);
  assert(!second || bodies_.line(*second).since == bodies_.now_);
  bodies_.arcs_.change(first, contents, terms);
  if (!spins.empty()) bodies_.arcs_.change_spins(first, contents, bodies_.now_, spins);
  record(first, contents, terms, spins);
  constexpr bool kRecasts = std::is_same_v<Contents, Addition> || std::is_same_v<Contents, Removal>;
  if constexpr (kRecasts) bodies_.describe(first);
  if constexpr (kRecasts || std::is_same_v<Contents, NewArc> || std::is_same_v<Contents, Renewal>) {
    bodies_.update_signed_radius(first);
  }
  if constexpr (std::is_same_v<Contents, Wrap>) {
    if (bodies_.listed_radius(first) > 0) renew_neighbours(first);
  }
  const auto note = [this](Slot body) {
    queue_.invalidate(body);
    if (is_watched_) bodies_.wake(body);
    // The rounding of times is nothing to a point mass, however fast it gets in a close pass.
    if (std::is_same_v<Contents, Renewal> && !bodies_.is_solid(body)) return;
    top_speed_ = std::max(top_speed_, max_norm(bodies_.line(body).velocity));
  };
  note(first);
  if (second) note(*second);
}

template <class Contents>
void RunState::record(Slot first, const Contents& contents, std::span<const Vec2> terms,
                      std::span<const double> spins) {
  const auto add = [&](BodyId id, const auto& what, std::array<Slot, 2> moved) {
    if (log_ != nullptr) {
      log_->add(bodies_.now_, id, what, spins, moved);
    } else {
      recorder_.add(bodies_.now_, id, what, terms, spins);
    }
  };
  const BodyId id = bodies_.id_of(first);
  if constexpr (std::is_same_v<Contents, SlotBounce>) {
    // The lower index goes first. A branch on that could not be predicted.
    const BodyId other = bodies_.id_of(contents.second);
    const std::uint32_t swaps = 0U - static_cast<std::uint32_t>(other < id);
    const std::uint32_t ids = (id ^ other) & swaps;
    const std::uint32_t slots = (number_of(first) ^ number_of(contents.second)) & swaps;
    add(BodyId(id ^ ids), Bounce{BodyId(other ^ ids), contents.push},
        {Slot{number_of(first) ^ slots}, Slot{number_of(contents.second) ^ slots}});
  } else if constexpr (std::is_same_v<Contents, SlotImpact>) {
    const Partner partner = bodies_.id_of(contents.partner);
    assert(bodies_.is_fixed(contents.partner) || id < partner.body());
    add(id, Impact{partner, contents.law, contents.velocity_change},
        {first, second_of(contents).value_or(first)});
  } else if constexpr (std::is_same_v<Contents, SlotSensing>) {
    add(id, Sensing{bodies_.id_of(contents.sensor), contents.enters}, {first, first});
  } else {
    add(id, contents, {first, first});
  }
}

inline void RunState::adopt_event(const SimpleEvent& event, std::span<const double> spins) {
  const auto add = [&](const auto& contents) {
    recorder_.add(event.offset, BodyId(std::uint32_t{event.first}), contents, {}, spins);
  };
  if (event.kind == EventKind::bounce) {
    add(Bounce{event.partner.body(), event.values.x});
  } else if (event.kind == EventKind::impact) {
    add(Impact{event.partner, ImpactLaw::pair, event.values});
  } else if (event.kind == EventKind::reflect) {
    add(Reflection{event.partner.wall()});
  } else {
    add(Wrap{event.partner.wall()});
  }
}

inline void RunState::prefetch_bodies() const {
  for (const Slot body : bodies_after(5)) {
    bodies_.arcs_.prefetch_arc(body);
    prefetch(bodies_.arcs_.ids()[body]);
    neighbours_.prefetch_body(body);
    queue_.prefetch_entry(body);
    if (!bodies_.materials_.empty()) prefetch(bodies_.materials_[body]);
    if (log_ != nullptr) log_->prefetch_body(body);
  }
  if (neighbours_.has_long_lists()) {
    for (const Slot body : bodies_after(3)) neighbours_.prefetch_long_list(body);
  }
}

inline void RunState::prefetch_neighbours() const {
  const Line* const lines = bodies_.arcs_.lines().data();
  const auto prefetch_batch = [lines](const Slot* others) {
    for (std::uint32_t k = 0; k < kDiscBatch; ++k) prefetch(lines[number_of(others[k])]);
  };
  const auto prefetch_list = [&](Slot body) {
    const std::span<const Slot> list = neighbours_.of(body);
    prefetch_batch(list.data());
    if (list.size() > kDiscBatch) prefetch_batch(&list[kDiscBatch]);
  };
  const Prediction& soon = queue_.upcoming(1);
  prefetch_list(soon.body);
  if (soon.target.is_body() && !queue_.is_stale(soon)) prefetch_list(soon.target.body());
}

}  // namespace carom
