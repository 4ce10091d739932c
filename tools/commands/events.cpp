#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "tools/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/event_printer.hpp"

namespace carom {
namespace {

int run(const Arguments& arguments) {
  const double from = arguments.number("--from").value_or(0);
  const double to = arguments.number("--to").value_or(kInfinity);
  if (to < from) {
    throw InputError("--to: found " + number_text(to) + ", expected no less than --from");
  }
  const TraceReader trace(*arguments.text("TRACE"));
  const std::optional<std::uint64_t> body = arguments.count("--body");
  if (const std::size_t bodies = trace.scene().bodies.size(); body && *body >= bodies) {
    throw InputError("--body: found " + std::to_string(*body) + ", expected an index below " +
                     std::to_string(bodies));
  }
  const bool with_hops = arguments.has("--all");

  EventPrinter printer(trace.scene());
  try {
    Replay replay(trace);
    replay.rewind(from);
    while (const std::optional<ReplayedEvent> replayed = replay.step(to)) {
      const Event& event = replayed->event;
      if (!is_listed(event.kind()) && !(with_hops && event.kind() == EventKind::hop)) continue;
      if (body && !event.involves(BodyId(*body))) continue;
      if (replayed->time >= from) printer.add(*replayed);
    }
  } catch (const DamageError&) {
    printer.finish();  // The rows up to the damage are good.
    throw;
  }
  printer.finish();
  if (to > trace.end_time() && !trace.finished()) throw DamageError(cut_message(trace));
  return kExitDone;
}

}  // namespace

Command events_command() {
  return {.name = "events",
          .summary = "List the collisions, inputs and other events of a trace, as CSV",
          .details =
              "A row has the event's number, time and kind, its two bodies (the second may be a "
              "wall), the point of contact, and the impulse that the first body takes. In a "
              "world with rotation it also has the spins of both, before and after.",
          .options = {{.name = "TRACE", .help = "The trace", .required = true},
                      {"--from", "T", "Leave out events before this time"},
                      {"--to", "T", "Leave out events after this time"},
                      {"--body", "INDEX", "List only the events of this body"},
                      {"--all", "", "Add the hops of a run of engine 1, which have no number"}},
          .examples = {{"carom events run.carom | head", "The first events"},
                       {"carom events run.carom --body 0 --from 90 --to 100",
                        "What hit body 0 in those ten seconds"}},
          .run = run};
}

}  // namespace carom
