#include <unistd.h>

#include <algorithm>

#include "core/base/errors.hpp"
#include "tools/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/query_reader.hpp"

namespace carom {
namespace {

int run(const Arguments& arguments) {
  const std::span<const std::string> words = arguments.texts("PAIR");
  if (words.size() % 2 != 0) {
    throw InputError("found \"" + words.back() + "\" alone, expected pairs of a time and an index");
  }
  const TraceReader trace(*arguments.text("TRACE"));
  Replay replay(trace);
  const AnswerForm form = arguments.has("--spin") ? AnswerForm::with_spin : AnswerForm::plain;
  int status = kExitDone;
  std::uint64_t asked = 0;
  const auto answer = [&](const QueryBatch& batch) {
    const Answers answers = replay_answers(trace, replay, batch.queries, batch.unreadable, form);
    AnswerPrinter(asked).print_rest(answers);
    asked += batch.queries.size();
    status = std::max(status, answers.status);
    return !batch.queries.empty();
  };

  if (arguments.has("--stored") || !words.empty()) {
    QueryBatch batch;
    if (arguments.has("--stored")) batch.queries = trace.scene().queries;
    for (std::size_t i = 0; i < words.size(); i += 2) batch.add(words[i], words[i + 1]);
    if (!answer(batch)) tell("warning: the scene of " + trace.path() + " has no queries");
    return status;
  }
  if (isatty(STDIN_FILENO) != 0) tell("type a time and an index on each line; Ctrl-D ends");
  for (QueryReader reader; answer(reader.next_batch());) {
  }
  return status;
}

}  // namespace

Command query_command() {
  return {
      .name = "query",
      .summary = "Print where bodies are at given times, from a trace",
      .details =
          "Without pairs or --stored, it reads a pair from each line of standard input and "
          "answers as they arrive. At an event's time, the answer is the state after it.",
      .options = {{.name = "TRACE", .help = "The trace", .required = true},
                  {.name = "PAIR",
                   .help = "Two words: a time in seconds, and a body's index from 0",
                   .repeats = true},
                  {"--stored", "", "Answer the scene's own queries"},
                  {"--spin", "",
                   "Add the angle and the spin to each answer, anticlockwise in rad and rad/s"}},
      .examples = {{"carom query run.carom 4 0 250.5 0", "Body 0 at t=4 and at t=250.5"},
                   {"carom query run.carom < pairs.txt", "Any number of pairs, in any order"}},
      .run = run};
}

}  // namespace carom
