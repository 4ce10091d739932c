#include "tools/difference_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/audit/compare.hpp"
#include "core/audit/distance.hpp"
#include "core/base/errors.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/roster.hpp"
#include "tools/answers.hpp"

namespace carom {
namespace {

std::string state_text(BodyId body, const BodyState& state) {
  return fmt::format("body {} at {} moving {}", body, vector_text(state.position),
                     vector_text(state.velocity));
}

std::string event_lines(const NamedTrace& run, const std::optional<ReplayedEvent>& replayed) {
  if (!replayed) return fmt::format("  {}: no more events\n", run.name);
  const Scene& scene = run.trace.scene();
  const auto body_line = [&](BodyId body, const BodyState& state, double spin) {
    const bool turning = turns(scene.world, scene.bodies[body]);
    return fmt::format("    {}{}\n", state_text(body, state),
                       turning ? " with spin " + number_text(spin) : "");
  };
  const Event& event = replayed->event;
  if (event.kind() == EventKind::remove || event.kind() == EventKind::vanish) {
    return fmt::format("  {}: t={}, {}\n", run.name, number_text(replayed->time),
                       event_text(event));
  }
  std::string text = fmt::format("  {}: t={}, {}, which leaves\n", run.name,
                                 number_text(replayed->time), event_text(event));
  text += body_line(event.first, replayed->first_after, replayed->spins_after[0]);
  if (event.second()) {
    text += body_line(*event.second(), replayed->second_after, replayed->spins_after[1]);
  }
  return text;
}

std::string state_line(const NamedTrace& run, BodyId body, const BodyState& state,
                       Rotation rotation) {
  std::string text = fmt::format("  {}: {}", run.name, state_text(body, state));
  if (turns(run.trace.scene().world, run.trace.scene().bodies[body])) {
    text += fmt::format(" with angle {} and spin {}", number_text(rotation.angle),
                        number_text(rotation.spin));
  }
  return text + "\n";
}

/// Writes up two traces that are known to differ.
class Report {
 public:
  Report(const NamedTrace& a, const NamedTrace& b) : a_(a), b_(b) {}

  [[nodiscard]] DifferenceReport exact(const Parting& parting) const {
    if (parting.cause == Parting::Cause::end) return ends();
    std::optional<std::string> cause = scene_difference(a_.trace.scene(), b_.trace.scene());
    if (cause) {
      cause = "the scenes differ: " + *cause;
      if (!have_same_bodies()) return {0, *cause, ""};
    } else if (parting.cause == Parting::Cause::path) {
      cause = fmt::format("{} from t={}, with no collision or input there",
                          parting.body ? "the path of " + party_text(*parting.body) + " differs"
                                       : "the paths differ",
                          number_text(parting.time));
    } else if (parting.cause == Parting::Cause::spin) {
      cause = fmt::format("{} turns differently from t={}, with no collision or input there",
                          party_text(*parting.body), number_text(parting.time));
    }

    DifferenceReport report{parting.time, "", ""};
    if (const auto events = first_event_difference(a_.trace, b_.trace, parting.time)) {
      const ReplayedEvent& first =
          !events->b || (events->a && events->a->time <= events->b->time) ? *events->a : *events->b;
      report.time = first.time;
      report.summary = fmt::format("they part at event {}, t={}: {}", first.number,
                                   number_text(first.time), kind_text(*events));
      report.details = event_lines(a_, events->a) + event_lines(b_, events->b);
      if (cause) report.details += "before that, " + *cause + "\n";
    } else {
      report.summary = cause.value_or(fmt::format(
          "an event at t={} differs by less than a rounding", number_text(parting.time)));
      report.details = "every collision and input is the same\n";
    }
    report.details += growth(parting.time);
    return report;
  }

  [[nodiscard]] DifferenceReport beyond(const Excess& excess, double within) const {
    const Compared quantity = excess.quantity;
    if (quantity == Compared::presence) {
      return {excess.time,
              fmt::format("by t={} body {} is in the world in only one of them",
                          number_text(excess.time), excess.body),
              ""};
    }
    const bool is_speed = quantity == Compared::velocity || quantity == Compared::spin;
    const bool at_rim = quantity == Compared::angle || quantity == Compared::spin;
    return {excess.time,
            fmt::format("by t={} the {} of body {} differs{} by {} of the {}, over {}",
                        number_text(excess.time), quantity_name(quantity), excess.body,
                        at_rim ? " at its rim" : "", rough_text(excess.fraction),
                        is_speed ? "typical speed" : "world's size", rough_text(within)),
            state_line(a_, excess.body, excess.a, excess.rotation_a) +
                state_line(b_, excess.body, excess.b, excess.rotation_b)};
  }

  [[nodiscard]] DifferenceReport ends() const {
    const bool a_is_shorter = a_.trace.end_time() < b_.trace.end_time();
    const NamedTrace& shorter = a_is_shorter ? a_ : b_;
    const NamedTrace& longer = a_is_shorter ? b_ : a_;
    if (!shorter.trace.finished()) throw DamageError(cut_message(shorter.trace));
    return {shorter.trace.end_time(),
            fmt::format("they agree until {} ends at t={}; {} goes on to t={}", shorter.name,
                        number_text(shorter.trace.end_time()), longer.name,
                        number_text(longer.trace.end_time())),
            ""};
  }

  [[nodiscard]] bool have_same_bodies() const {
    return first_roster(a_.trace.scene()) == first_roster(b_.trace.scene());
  }

 private:
  [[nodiscard]] std::string kind_text(const EventDifference& events) const {
    using Kind = EventDifference::Kind;
    switch (events.kind) {
      case Kind::rounding:
        return "a change of rounding, by " + rough_text(events.error) + " of a value";
      case Kind::values:
        return "the same bodies, but a value changes by " + rough_text(events.error) + " of itself";
      case Kind::order:
        return "the same events in another order, by a change of rounding";
      case Kind::partner:
        return "another partner";
      case Kind::only_in_a:
        return "an event is missing from " + b_.name;
      case Kind::only_in_b:
        return "an event is missing from " + a_.name;
    }
    return {};
  }

  [[nodiscard]] std::string growth(double from) const {
    const auto cell = [](const WorstBody& deviation, const char* unit) {
      if (deviation.size == 0) return std::string("0");
      return fmt::format("{} {} (body {})", rough_text(deviation.size), unit, deviation.body);
    };
    const bool rotation = a_.trace.scene().world.rotation || b_.trace.scene().world.rotation;
    std::string text = "the largest distance between them:\n";
    const auto add_line = [&](const std::string& time, const std::array<std::string, 4>& cells) {
      text += fmt::format("  {:<14}{:<28}", time, cells[0]);
      text += rotation ? fmt::format("{:<28}{:<28}{}\n", cells[1], cells[2], cells[3])
                       : cells[1] + "\n";
    };
    add_line("time", {"position", "velocity", "angle", "spin"});
    for (const Distance& row : distance_growth(a_.trace, b_.trace, from)) {
      add_line(fmt::format("{:.7g}", row.time), {cell(row.position, "m"), cell(row.velocity, "m/s"),
                                                 cell(row.angle, "rad"), cell(row.spin, "rad/s")});
    }
    return text;
  }

  const NamedTrace& a_;
  const NamedTrace& b_;
};

}  // namespace

Option within_option() {
  return {"--within", "E",
          "Accept positions that differ by E of the world's size, and velocities that differ by E "
          "of the typical speed (default: compare exactly)"};
}

std::optional<DifferenceReport> report_difference(const NamedTrace& a, const NamedTrace& b,
                                                  std::optional<double> within) {
  for (const TraceReader* trace : {&a.trace, &b.trace}) {
    if (trace->end_time() < 0) throw DamageError(cut_message(*trace));
  }
  const std::optional<Parting> parting = first_difference(a.trace, b.trace);
  if (!parting) return std::nullopt;
  const Report report(a, b);
  if (!within || !report.have_same_bodies()) return report.exact(*parting);

  if (const std::optional<Excess> excess = first_excess(a.trace, b.trace, *within)) {
    DifferenceReport found = report.beyond(*excess, *within);
    const DifferenceReport exact = report.exact(*parting);
    found.details += exact.summary + "\n" + exact.details;
    return found;
  }
  const auto [shorter, longer] = std::minmax({a.trace.end_time(), b.trace.end_time()});
  return shorter >= longer * (1 - *within) ? std::nullopt : std::optional(report.ends());
}

}  // namespace carom
