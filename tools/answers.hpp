#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/engine/work_limit.hpp"
#include "core/history/replay.hpp"
#include "core/scene/scene.hpp"
#include "format/trace/trace_reader.hpp"
#include "tools/cli/command.hpp"

namespace carom {

enum class AnswerForm : std::uint8_t {
  plain,      ///< `x y vx vy`
  with_spin,  ///< `x y vx vy angle spin`
};

/// The answers to some queries, in the order asked.
struct Answers {
  /// How many reasons are kept, so that a million bad queries do not make a million messages.
  static constexpr std::size_t kMaxReasons = 20;

  /// None is answered yet.
  explicit Answers(std::size_t count, AnswerForm form = AnswerForm::plain);

  /// Notes why the query at `index` has no answer.
  void refuse(std::size_t index, const std::string& reason, int exit_status);

  std::vector<BodyState> states;               ///< Not-a-number where there is no answer.
  std::vector<Rotation> rotations;             ///< Likewise; empty unless they were asked for.
  std::map<std::size_t, std::string> reasons;  ///< Of the first queries that have none, by index.
  std::size_t refused = 0;
  std::size_t settled = 0;  ///< The first so many are answered or refused for good.
  int status = kExitDone;
  std::vector<std::string> unmet;  ///< How the scene's expectations fail, by time, in a simulation.
  /// Of a simulation that reached its last query: the relative drift of the energy, if `DriftMeter`
  /// has a measure.
  std::optional<double> drift;
};

/// Takes the answers so far, and the fraction of the work that is done.
using AnswerListener = std::function<void(const Answers& answers, double done)>;

/// Simulates a valid scene as far as its last query or expectation, and calls `on_progress` now and
/// then. A run that is wedged or passes `max_work` leaves the later queries unanswered.
[[nodiscard]] Answers simulate_answers(const std::shared_ptr<const Scene>& scene,
                                       std::span<const Query> queries, MaxWork max_work,
                                       const AnswerListener& on_progress = {});

/// Answers in order of time, so that each chunk is decoded once. `replay` is one of `trace`, and
/// may serve again. The query at each index of `unreadable` is refused for the reason given there.
[[nodiscard]] Answers replay_answers(const TraceReader& trace, Replay& replay,
                                     std::span<const Query> queries,
                                     const std::map<std::size_t, std::string>& unreadable = {},
                                     AnswerForm form = AnswerForm::plain);

/// Of a trace's expectations, in words and by time.
struct ExpectationReport {
  std::vector<std::string> unmet;
  std::vector<std::string> unreached;  ///< Those after its end.
};

/// Throws DamageError.
[[nodiscard]] ExpectationReport check_expectations(const TraceReader& trace);

/// Appends the line `x y vx vy`, with `angle spin` at its end if there is a rotation.
void append_answer(std::string& text, const BodyState& state,
                   std::optional<Rotation> rotation = {});

/// Prints answers in the order asked, and tells the reasons of those that are refused.
class AnswerPrinter {
 public:
  /// `asked_before` queries came before these.
  explicit AnswerPrinter(std::uint64_t asked_before = 0) : asked_before_(asked_before) {}

  /// Prints those that have been settled since the last call. Cheap enough to call often.
  void print_settled(const Answers& answers);

  void print_rest(const Answers& answers);

 private:
  void print_up_to(const Answers& answers, std::size_t count);

  std::uint64_t asked_before_;
  std::size_t printed_ = 0;
  std::chrono::steady_clock::time_point next_flush_{};
};

/// Says where and why a trace that was not closed ends.
[[nodiscard]] std::string cut_message(const TraceReader& trace);

}  // namespace carom
