#include "tools/answers.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <utility>

#include "core/audit/drift_meter.hpp"
#include "core/base/errors.hpp"
#include "core/engine/simulator.hpp"
#include "core/engine/work_limit.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/expectations.hpp"
#include "tools/cli/console.hpp"

namespace carom {
namespace {

/// The time and the index of a query or an expectation.
using Turn = std::pair<double, std::size_t>;

/// Refuses the queries that no run could answer, and returns the others by time.
std::vector<Turn> schedule(const Scene& scene, std::span<const Query> queries, Answers& answers,
                           const std::map<std::size_t, std::string>& unreadable = {}) {
  std::vector<Turn> turns;
  turns.reserve(queries.size());
  const auto bodies = static_cast<std::int64_t>(scene.bodies.size());
  for (std::size_t index = 0; index < queries.size(); ++index) {
    const auto [time, body] = queries[index];
    std::string reason;
    if (const auto found = unreadable.find(index); found != unreadable.end()) {
      reason = found->second;
    } else if (body < 0 || body >= bodies) {
      reason = "found body " + std::to_string(body) +
               (bodies == 0 ? ", but the scene has none"
                            : ", expected 0 to " + std::to_string(bodies - 1));
    } else if (!std::isfinite(time) || time < 0) {
      reason = "found time " + number_text(time) + ", expected a finite time, 0 or more";
    }
    if (reason.empty()) {
      turns.emplace_back(time, index);
    } else {
      answers.refuse(index, reason, kExitBadInput);
    }
  }
  std::ranges::sort(turns);
  return turns;
}

/// Adds the scene's expectations, numbered from `first` on.
std::vector<Turn> with_expectations(std::vector<Turn> turns, const Scene& scene,
                                    std::size_t first) {
  const auto others = std::ssize(turns);
  for (const Expectation& expectation : scene.expectations)
    turns.emplace_back(expectation.time, first++);
  std::sort(turns.begin() + others, turns.end());
  std::ranges::inplace_merge(turns, turns.begin() + others);
  return turns;
}

/// `run` is a simulator or a replay that stands at the expectation's time.
template <class Run>
void check_expectation(const Scene& scene, std::size_t index, const Run& run,
                       std::vector<std::string>& unmet) {
  const BodyId body = scene.expectations[index].body;
  const auto centre = run.is_present(body) ? std::optional(run.state(body).position) : std::nullopt;
  if (auto fault = expectation_fault(scene, index, centre)) unmet.push_back(std::move(*fault));
}

std::string unreached_text(std::size_t index, const std::string& reason) {
  return "expectation " + std::to_string(index + 1) + " is not checked: " + reason;
}

}  // namespace

Answers::Answers(std::size_t count, AnswerForm form) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  states.assign(count, {{kNan, kNan}, {kNan, kNan}});
  if (form == AnswerForm::with_spin) rotations.assign(count, {kNan, kNan});
}

void Answers::refuse(std::size_t index, const std::string& reason, int exit_status) {
  ++refused;
  status = std::max(status, exit_status);
  reasons.emplace(index, reason);
  if (reasons.size() > kMaxReasons) reasons.erase(std::prev(reasons.end()));
}

Answers simulate_answers(const std::shared_ptr<const Scene>& scene, std::span<const Query> queries,
                         MaxWork max_work, const AnswerListener& on_progress) {
  Answers answers(queries.size());
  const std::vector<Turn> turns =
      with_expectations(schedule(*scene, queries, answers), *scene, queries.size());
  if (turns.empty()) return answers;

  DriftMeter meter(*scene);
  Simulator simulator(scene, meter.sink(nullptr));
  auto next = turns.begin();
  std::vector<bool> open(queries.size());
  for (const Turn& turn : turns) {
    if (turn.second < open.size()) open[turn.second] = true;
  }
  const auto report = [&](const WorkLimit& limit) {
    while (answers.settled < open.size() && !open[answers.settled]) ++answers.settled;
    if (on_progress) on_progress(answers, limit.fraction_done());
  };
  const auto answer = [&](std::size_t index) {
    if (index >= queries.size()) {
      return check_expectation(*scene, index - queries.size(), simulator, answers.unmet);
    }
    if (const auto body = static_cast<BodyId>(queries[index].body); simulator.is_present(body)) {
      answers.states[index] = simulator.state(body);
    } else {
      answers.refuse(index, absence_text(*scene, body, queries[index].time), kExitBadInput);
    }
    open[index] = false;
  };
  const auto answer_up_to = [&](double end) {
    WorkLimit limit(*scene, {.until = end}, max_work);
    for (; next != turns.end() && next->first <= end; ++next) {
      while (simulator.time() < next->first &&
             limit.advance(simulator, {.until = next->first}) == Stop::work) {
        report(limit);
      }
      answer(next->second);
      report(limit);
    }
  };
  try {
    try {
      answer_up_to(turns.back().first);
    } catch (const WorkLimitError&) {
      // The earlier queries may still be within reach: try for them, a doubling of time at a go.
      const auto too_far = std::ranges::lower_bound(turns, turns.back().first, {}, &Turn::first);
      while (next < too_far) {
        const auto later =
            std::ranges::upper_bound(next, too_far, 2 * next->first, {}, &Turn::first);
        answer_up_to(std::prev(later)->first);
      }
      throw;
    }
    simulator.finish();
    answers.drift = meter.measure(simulator);
  } catch (const InputError& error) {
    for (; next != turns.end(); ++next) {
      if (next->second < queries.size()) {
        answers.refuse(next->second, error.what(), kExitBadInput);
      } else {
        answers.unmet.push_back(unreached_text(next->second - queries.size(), error.what()));
        answers.status = kExitBadInput;
      }
    }
  }
  if (!answers.unmet.empty()) answers.status = std::max(answers.status, kExitDifferent);
  return answers;
}

Answers replay_answers(const TraceReader& trace, Replay& replay, std::span<const Query> queries,
                       const std::map<std::size_t, std::string>& unreadable, AnswerForm form) {
  Answers answers(queries.size(), form);
  for (const auto& [time, index] : schedule(trace.scene(), queries, answers, unreadable)) {
    if (time > trace.end_time() && !trace.finished()) {
      answers.refuse(index, "found time " + number_text(time) + ", but " + cut_message(trace),
                     kExitDamaged);
      continue;
    }
    try {
      replay.seek(time);
      const auto body = static_cast<BodyId>(queries[index].body);
      if (!replay.is_present(body)) throw InputError(absence_text(trace.scene(), body, time));
      answers.states[index] = replay.state(body);
      if (form == AnswerForm::with_spin) answers.rotations[index] = replay.rotation(body);
    } catch (const InputError& error) {
      answers.refuse(index, error.what(), kExitBadInput);
    } catch (const DamageError& error) {
      answers.refuse(index, error.what(), kExitDamaged);
    }
  }
  return answers;
}

ExpectationReport check_expectations(const TraceReader& trace) {
  ExpectationReport report;
  if (trace.scene().expectations.empty()) return report;
  const std::string ends = "it is after the end of the run, t=" + number_text(trace.end_time());
  Replay replay(trace);
  for (const auto& [time, index] : with_expectations({}, trace.scene(), 0)) {
    if (time > trace.end_time()) {
      report.unreached.push_back(unreached_text(index, ends));
    } else {
      replay.seek(time);
      check_expectation(trace.scene(), index, replay, report.unmet);
    }
  }
  return report;
}

void append_answer(std::string& text, const BodyState& state, std::optional<Rotation> rotation) {
  const auto append = [&text](std::initializer_list<double> numbers) {
    for (const double number : numbers) {
      append_number(text, number);
      text += ' ';
    }
  };
  append({state.position.x, state.position.y, state.velocity.x, state.velocity.y});
  if (rotation) append({rotation->angle, rotation->spin});
  text.back() = '\n';
}

void AnswerPrinter::print_settled(const Answers& answers) {
  using namespace std::chrono_literals;
  print_up_to(answers, answers.settled);
  if (const auto now = std::chrono::steady_clock::now(); now >= next_flush_) {
    next_flush_ = now + 20ms;
    flush_output();
  }
}

void AnswerPrinter::print_rest(const Answers& answers) {
  print_up_to(answers, answers.states.size());
  if (const std::size_t untold = answers.refused - answers.reasons.size(); untold > 0) {
    tell("further queries with no answer: " + std::to_string(untold));
  }
  flush_output();
}

void AnswerPrinter::print_up_to(const Answers& answers, std::size_t count) {
  for (std::string line; printed_ < count; ++printed_) {
    line.clear();
    append_answer(
        line, answers.states[printed_],
        answers.rotations.empty() ? std::nullopt : std::optional(answers.rotations[printed_]));
    print(line);
    if (const auto reason = answers.reasons.find(printed_); reason != answers.reasons.end()) {
      tell("query " + std::to_string(asked_before_ + printed_ + 1) + ": " + reason->second);
    }
  }
}

std::string cut_message(const TraceReader& trace) {
  const double end = trace.end_time();
  std::string message = trace.path() + " is cut, or still being written, and ";
  message += end < 0 ? "holds no time yet" : "ends at t=" + number_text(end);
  return message + "; `carom record --resume` carries it on";
}

}  // namespace carom
