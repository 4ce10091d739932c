#include "viewer/state/parting.hpp"

#include <algorithm>
#include <utility>

#include "core/audit/compare.hpp"
#include "core/audit/distance.hpp"
#include "core/base/errors.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/roster.hpp"
#include "viewer/state/text.hpp"

namespace carom {
namespace {

/// Of the world's size, or of the typical speed.
constexpr double kVisibleDifference = 0.02;

/// Ends a long comparison early, by failing to read once it is asked to stop.
class StoppableSource final : public ChunkSource {
 public:
  StoppableSource(const ChunkSource& source, std::stop_token stop)
      : source_(source), stop_(std::move(stop)) {}

  [[nodiscard]] const Scene& scene() const override { return source_.scene(); }
  [[nodiscard]] std::span<const ChunkInfo> chunks() const override { return source_.chunks(); }
  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe(std::size_t index) const override {
    return source_.keyframe(index);
  }
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(std::size_t index) const override {
    if (stop_.stop_requested()) throw IoError("the comparison was stopped");
    return source_.stretch(index);
  }

 private:
  const ChunkSource& source_;
  std::stop_token stop_;
};

PartingPoint point_of(const EventDifference& difference) {
  const auto& [kind, a, b, error] = difference;
  const bool a_is_first = a && (!b || a->time <= b->time);
  const ReplayedEvent& first = a_is_first ? *a : *b;
  const auto text = [](const std::optional<ReplayedEvent>& event) {
    return event ? event_text(event->event) : "none";
  };
  const bool same_bodies =
      kind == EventDifference::Kind::rounding || kind == EventDifference::Kind::values;
  return {.time = first.time,
          .number = a_is_first ? first.number : 0,
          .body = first.event.first,
          .description =
              "Event " + count_text(first.number) + " is the first to differ: " + text(a) +
              (same_bodies ? ", by " + rough_text(error) : ", but in the outlines " + text(b))};
}

}  // namespace

PartingSearch::PartingSearch(std::unique_ptr<Feed> first, std::unique_ptr<Feed> second)
    : thread_([this, first = std::move(first),
               second = std::move(second)](const std::stop_token& stop) {
        try {
          compare(StoppableSource(*first, stop), StoppableSource(*second, stop));
        } catch (const std::exception& error) {
          remark_ = error.what();
        }
        done_ = true;
      }) {}

void PartingSearch::compare(const ChunkSource& first, const ChunkSource& second) {
  const std::optional<Parting> parting = first_difference(first, second);
  if (!parting || parting->cause == Parting::Cause::end) {
    remark_ = "The two runs are the same, bit for bit";
    if (parting) remark_ += ", up to t = " + number_text(parting->time);
    return;
  }
  const std::optional<std::string> of_scenes = scene_difference(first.scene(), second.scene());
  if (parting->cause != Parting::Cause::event) {
    const char* in_runs = parting->cause == Parting::Cause::spin ? "The spins first differ here"
                                                                 : "The paths first differ here";
    add({.time = parting->time,
         .body = parting->body,
         .description = of_scenes ? "The scenes differ: " + *of_scenes : in_runs});
  }
  if (first_roster(first.scene()) != first_roster(second.scene())) return;

  const std::optional<EventDifference> event = first_event_difference(first, second, parting->time);
  add(event ? point_of(*event)
            : PartingPoint{.time = parting->time, .description = "The runs first differ here"});
  if (const std::optional<Excess> excess = first_excess(first, second, kVisibleDifference)) {
    add({.time = excess->time,
         .body = excess->body,
         .description = "Here the difference can be seen, in the " +
                        std::string(quantity_name(excess->quantity)) + " of " +
                        party_text(excess->body)});
  }
}

/// Of two points at one time, the first is kept.
void PartingSearch::add(PartingPoint point) {
  const auto place = std::ranges::lower_bound(points_, point.time, {}, &PartingPoint::time);
  if (place == points_.end() || place->time != point.time) points_.insert(place, std::move(point));
}

}  // namespace carom
