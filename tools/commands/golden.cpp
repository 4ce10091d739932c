#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/difference_report.hpp"
#include "tools/golden_suite.hpp"
#include "tools/simulation_options.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

GoldenOptions options_of(const Arguments& arguments) {
  return {apply_simulation_options(arguments), arguments.number("--within"), max_work(arguments)};
}

/// A new folder in `parent`. It goes again unless a file is left in it.
class ScratchFolder {
 public:
  ScratchFolder(const fs::path& parent, const std::string& prefix) {
    std::string pattern = parent / (prefix + "XXXXXX");
    if (mkdtemp(pattern.data()) == nullptr) {
      throw IoError("cannot make a folder in " + parent.string() + ": " + std::strerror(errno));
    }
    path_ = pattern;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code error;
    fs::recursive_directory_iterator entry(path_, error);
    while (!error && entry != fs::end(entry) && entry->is_directory(error)) entry.increment(error);
    if (!error && entry == fs::end(entry)) fs::remove_all(path_, error);
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path way =
      fs::weakly_canonical(fs::absolute(path)).lexically_relative(fs::canonical(folder));
  return !way.empty() && *way.begin() != "..";
}

/// Prints each result that is news, and at the end the counts.
class Tally {
 public:
  /// Opens --junit, so that a file that cannot be written is refused before anything is run.
  explicit Tally(const Arguments& arguments)
      : suite_(*arguments.text("DIR")), junit_path_(arguments.text("--junit")) {
    if (!junit_path_) return;
    std::error_code told_by_open;
    fs::create_directories(fs::path(*junit_path_).parent_path(), told_by_open);
    junit_.open(*junit_path_);
    check_junit();
  }

  void add(const std::string& verdict, const GoldenResult& result) {
    results_.push_back(result);
    ++counts_[{result.outcome, verdict}];
    if (result.outcome == Outcome::same) return;
    print(verdict + ": " + result.name + ": " + result.summary + "\n" + result.details);
    flush_output();
  }

  [[nodiscard]] bool has(Outcome outcome) const {
    return std::ranges::find(results_, outcome, &GoldenResult::outcome) != results_.end();
  }

  [[nodiscard]] double size() const { return static_cast<double>(results_.size()); }

  /// Also writes --junit. Returns the exit status.
  [[nodiscard]] int conclude() {
    std::string line;
    for (const auto& [kind, count] : counts_) {
      line += (line.empty() ? "" : ", ") + std::to_string(count) + " " + kind.second;
    }
    print(line + "\n");
    if (junit_path_) {
      junit_ << junit_report(suite_, results_) << std::flush;
      check_junit();
    }
    return std::ranges::max_element(results_, {}, &GoldenResult::status)->status;
  }

 private:
  void check_junit() const {
    if (!junit_) throw IoError(*junit_path_ + ": cannot write: " + std::strerror(errno));
  }

  std::string suite_;
  std::optional<std::string> junit_path_;
  std::ofstream junit_;
  std::vector<GoldenResult> results_;
  std::map<std::pair<Outcome, std::string>, int> counts_;
};

int check(const Arguments& arguments) {
  const fs::path folder = *arguments.text("DIR");
  const GoldenOptions options = options_of(arguments);
  const std::vector<GoldenCase> cases = find_golden_cases(folder);
  std::optional<ScratchFolder> scratch;
  if (!arguments.has("--keep")) scratch.emplace(fs::temp_directory_path(), "carom-golden-");
  const fs::path keep = scratch ? scratch->path() : fs::absolute(*arguments.text("--keep"));

  Tally tally(arguments);
  ProgressBar bar("checking");
  for (const GoldenCase& golden : cases) {
    const fs::path fresh = keep / (golden.name + ".carom");
    if (!scratch && is_inside(fresh, folder)) {
      throw InputError("--keep: found " + keep.string() + ", expected a folder apart from " +
                       folder.string() + ", which a check never writes into");
    }
    GoldenResult result = check_golden_case(golden, fresh, options);
    if (result.outcome == Outcome::changed) {
      result.details += "to see both: carom view " + shell_word(fs::absolute(golden.trace)) + " " +
                        shell_word(fresh) + " --at " + number_text(result.time) + "\n";
    } else if (result.outcome != Outcome::same && is_trace_file(fresh)) {
      result.details += "to see the new run: carom view " + shell_word(fresh) + "\n";
    }
    tally.add(outcome_name(result.outcome), result);
    bar.show(tally.size() / static_cast<double>(cases.size()));
  }
  const int status = tally.conclude();
  if (status == kExitDifferent && !tally.has(Outcome::unmet)) {
    tell("to accept this: carom golden update " + shell_word(folder));
  }
  return status;
}

/// Makes the folder agree with a result. Returns what was done.
std::string accept(const GoldenCase& golden, const fs::path& fresh, GoldenResult& result) {
  if (result.outcome == Outcome::unmet) {
    fs::remove(fresh);
    return outcome_name(result.outcome);
  }
  result.details.clear();
  if (result.outcome == Outcome::same || result.outcome == Outcome::failed) {
    return outcome_name(result.outcome);
  }
  if (fs::exists(golden.trace) && !is_trace_file(golden.trace)) {
    fs::remove(fresh);
    result.outcome = Outcome::failed;
    result.summary = golden.trace.string() + " is not a trace, so it stays as it is";
    result.status = kExitBadInput;
    return "failed";
  }
  result.status = kExitDone;
  if (result.outcome == Outcome::orphaned) {
    // It may be the only copy of a run, so it is for the user to remove.
    result.summary += "; delete it, or `golden check` will go on failing";
    return "orphaned";
  }
  fs::rename(fresh, golden.trace);
  if (result.outcome == Outcome::changed) return "updated";
  if (result.outcome == Outcome::damaged) return "replaced";
  result.summary = golden.trace.string();
  return "added";
}

int update(const Arguments& arguments) {
  const fs::path folder = *arguments.text("DIR");
  const GoldenOptions options = options_of(arguments);
  const std::vector<GoldenCase> cases = find_golden_cases(folder);
  // On the same disk, so that each trace is replaced in one step.
  const ScratchFolder scratch(folder, ".carom-update-");
  Tally tally(arguments);
  ProgressBar bar("updating");
  for (const GoldenCase& golden : cases) {
    const fs::path fresh = scratch.path() / "new.carom";
    GoldenResult result = check_golden_case(golden, fresh, options);
    tally.add(accept(golden, fresh, result), result);
    bar.show(tally.size() / static_cast<double>(cases.size()));
  }
  return tally.conclude();
}

std::vector<Option> common_options() {
  return {{.name = "DIR",
           .help = "A folder of scenes, NAME.txt or NAME.toml, with their traces, NAME.carom",
           .required = true},
          within_option(),
          {"--junit", "FILE", "Write the results as JUnit XML too; its folder is made"},
          max_work_option()};
}

}  // namespace

Command golden_check_command() {
  const std::vector<Option> own{
      {"--keep", "DIR", "Keep the traces that differ here (default: a new temporary folder)"}};
  return {.name = "golden check",
          .summary = "Record a folder's scenes and compare them with their accepted traces",
          .details =
              "It reports changed, missing and orphaned traces and each [[expect]] that fails, and "
              "exits 1 on any. It never writes into the folder.",
          .options = common_options() + own + simulation_options(),
          .examples = {{"carom golden check golden --junit golden.xml", "A step for CI"}},
          .gives_verdict = true,
          .run = check};
}

Command golden_update_command() {
  return {.name = "golden update",
          .summary = "Accept the present runs of a folder's scenes",
          .details =
              "It writes only the traces that are changed, missing or damaged. It reports an "
              "orphaned trace and leaves it, and never accepts a run in which an [[expect]] fails.",
          .options = common_options() + simulation_options(),
          .examples = {{"carom golden update golden", "After a change that was meant"}},
          .gives_verdict = true,
          .run = update};
}

}  // namespace carom
