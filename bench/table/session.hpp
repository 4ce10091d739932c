#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bench/scratch_folder.hpp"
#include "bench/table/plot.hpp"
#include "bench/table/process.hpp"
#include "core/base/parallel.hpp"
#include "core/engine/simulator.hpp"

namespace carom::bench {

struct Settings {
  std::string course;              ///< A course file, or none for a generated gas like it.
  std::string release;             ///< The program of the first release, or none.
  std::string python = "python3";  ///< One that can import the peers.
  int rounds = 2;                  ///< Each time is the best of this many.
};

/// A line of the table.
struct Finding {
  std::string work;
  std::string measured;
  std::string target;
  std::optional<bool> met;  ///< Unset where it could not be measured.
  std::string detail;
};

/// The cost of part of a run.
struct Pace {
  [[nodiscard]] double rate() const { return static_cast<double>(progress.listed) / seconds; }
  [[nodiscard]] double total() const { return set_up_seconds + seconds; }

  double seconds = 0;
  Progress progress{};
  double set_up_seconds = 0;  ///< Before `seconds`: opening the trace, and finding the first arcs.
};

/// Caps the threads while it lives.
struct ThreadLimit {
  explicit ThreadLimit(std::size_t threads) { limit_threads(threads); }
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit() { limit_threads(0); }
};

/// Runs to the goal, or to the given number of epochs. Throws InputError after two minutes.
void advance_or_give_up(Simulator& simulator, Goal goal, std::uint64_t epochs = Goal::kNoLimit);

/// One run of the benchmark: the ways to measure that rows share, and what they have found.
class Session {
 public:
  explicit Session(Settings given) : settings(std::move(given)) {}

  /// The path of the course file.
  [[nodiscard]] std::string course_file() const;
  [[nodiscard]] std::string course_name() const;

  /// Where `record` and `pace` leave their trace.
  [[nodiscard]] std::string trace() const { return folder.path("run.carom"); }

  /// `carom words...`
  Outcome carom(std::vector<std::string> words, const std::string& input = "/dev/null") const;

  /// `carom record` of a scene's file, to a new trace.
  Outcome record(const std::string& scene, const std::vector<std::string>& options = {}) const;

  /// Records in this process, and times the run from the end of its set-up to the goal, or to the
  /// given number of epochs. Throws InputError after two minutes.
  [[nodiscard]] Pace pace(const Scene& scene, Goal goal,
                          std::uint64_t epochs = Goal::kNoLimit) const;

  /// The least time that `work` takes in any round.
  [[nodiscard]] double best_time(const std::function<void()>& work) const;

  /// The least of the times that `measure` returns. It skips the remaining rounds once the times
  /// add up to three seconds, which is long enough to even out a machine's hiccups.
  [[nodiscard]] double least_of_rounds(const std::function<double()>& measure) const;

  /// The two times of the round with the median ratio. The machine's speed drifts by more than some
  /// targets allow, so each time is set against the one just before it.
  [[nodiscard]] std::pair<double, double> median_round(const std::function<double()>& first,
                                                       const std::function<double()>& second) const;

  /// The numbers that a job of peers.py prints, or none if its peer is not installed.
  [[nodiscard]] std::optional<std::vector<double>> ask_peer(const std::string& job,
                                                            const std::vector<double>& arguments,
                                                            const Scene& scene) const;

  /// Adds a line to the table, and shows it on standard error meanwhile.
  void add(Finding line);
  void add_without_peer(const std::string& work, const std::string& target, const std::string& peer,
                        const std::string& detail);
  /// The line for some work that takes `one` seconds on one thread and `two` on two.
  void add_speedup(const std::string& work, double one, double two);

  Settings settings;
  ScratchFolder folder;
  std::vector<Finding> findings;
  std::map<std::string, Plot> plots;  ///< By the name of the script and of the picture.
};

/// Three significant digits, with an exponent only for the very small.
[[nodiscard]] std::string figure(double value);

}  // namespace carom::bench
