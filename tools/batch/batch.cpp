#include "tools/batch/batch.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <vector>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "format/recording.hpp"
#include "format/scene/rows.hpp"
#include "format/scene/source.hpp"
#include "format/trace/output_file.hpp"
#include "tools/answers.hpp"
#include "tools/batch/results.hpp"
#include "tools/measuring/report.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

bool is_scene_name(const fs::path& file) {
  constexpr std::array kExtensions{".txt", ".toml", ".tsv", ".csv", ".dat", ".in"};
  const std::string extension = lower_case(file.extension());
  return !file.string().starts_with('.') &&
         std::ranges::find(kExtensions, extension) != kExtensions.end();
}

/// By name. Results drop the scene's extension, unless two would then be called alike.
std::vector<BatchItem> list_scenes(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw InputError(folder.string() + ": " + error.message());
  std::vector<BatchItem> items;
  std::map<std::string, int> claims;
  for (const fs::directory_entry& entry : entries) {
    const fs::path file = entry.path().filename();
    if (!is_scene_name(file) || !entry.is_regular_file(error)) continue;
    items.push_back({file, file.stem()});
    ++claims[file];
    ++claims[file.stem()];
  }
  if (items.empty()) {
    throw InputError(
        folder.string() +
        ": found no scene, expected files ending in .txt, .toml, .tsv, .csv, .dat or .in");
  }
  for (BatchItem& item : items) {
    if (claims[item.name] > 1) item.name = item.file;
  }
  std::ranges::sort(items, {}, &BatchItem::file);
  return items;
}

/// Of all that decides a scene's results.
std::string fingerprint(std::string_view bytes, const BatchOptions& options) {
  const auto text = [](std::optional<double> value) { return value ? number_text(*value) : "-"; };
  std::string print = fmt::format(
      "{:016x} {} {} {} {} {} {}", XXH3_64bits(bytes.data(), bytes.size()), kEngineVersion,
      text(options.scene.gravity_constant), text(options.scene.softening),
      text(options.scene.tolerance), text(options.until), options.scene.strict);
  if (const auto& measure = options.measure) {
    print += fmt::format(" {} {} {} {}", measure->from, text(measure->every),
                         measure->bins.value_or(0), text(measure->range));
  }
  return print;
}

double end_of(const Scene& scene, const BatchOptions& options, const std::string& file) {
  std::optional<double> end = options.until ? options.until : scene.until;
  for (const Query& query : scene.queries) end = std::max(end.value_or(0), query.time);
  for (const Expectation& expectation : scene.expectations)
    end = std::max(end.value_or(0), expectation.time);
  if (!end) throw InputError(file + ": has neither `until` nor a query to end at; give --until T");
  return *end;
}

/// An expectation of a scene fails.
class UnmetError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

class Batch {
 public:
  Batch(const BatchOptions& options, std::vector<BatchItem> items)
      : options_(options),
        items_(std::move(items)),
        results_(options.output, fmt::format("{}-{}", options.shard.index, getpid()),
                 options.measure ? std::optional(options.measure->quantity) : std::nullopt) {}

  BatchOutcome run() && {
    std::vector<const BatchItem*> share;
    for (std::size_t k = 0; k < items_.size(); ++k) {
      if (k % options_.shard.count == options_.shard.index) share.push_back(&items_[k]);
    }
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t k = next++; k < share.size(); k = next++) process(*share[k]);
    };
    {
      std::vector<std::future<void>> workers;
      while (workers.size() + 1 < std::min(options_.workers, share.size())) {
        workers.push_back(std::async(std::launch::async, work));
      }
      work();
    }
    outcome_.summary = results_.write_summary(items_);
    return outcome_;
  }

 private:
  void process(const BatchItem& item) noexcept {
    SummaryRow row{.status = "done"};
    try {
      std::string bytes = read_bytes(options_.scenes / item.file);
      const std::string print = fingerprint(bytes, options_);
      if (results_.is_done(item, print)) return count(&BatchOutcome::skipped, kExitDone);
      results_.forget(item);
      const auto scene = take_scene(parse_scene(std::move(bytes), item.file, options_.scene), row);
      if (options_.measure) {
        measure(item, scene, row);
      } else {
        record_and_answer(item, scene, row);
      }
      results_.write_row(item, print, row);
      tell(fmt::format("{}: {} up to t={}", item.file,
                       row.events ? fmt::format("{} events", *row.events) : "measured",
                       number_text(*row.until)));
      count(&BatchOutcome::recorded, kExitDone);
    } catch (const OutputInTheWayError& error) {  // No fault of the scene's.
      fail(item, row, error.what(), kExitDamaged);
    } catch (const UnmetError& error) {
      fail(item, row, error.what(), kExitDifferent);
    } catch (const InputError& error) {
      fail(item, row, error.what(), kExitBadInput);
    } catch (const std::exception& error) {
      fail(item, row, error.what(), kExitDamaged);
    }
  }

  void warn(const std::string& warning, SummaryRow& row, const std::string& place = {}) {
    tell("warning: " + place + warning);
    row.message += (row.message.empty() ? "" : "; ") + warning;
  }

  std::shared_ptr<const Scene> take_scene(LoadedScene loaded, SummaryRow& row) {
    for (const std::string& note : loaded.notes) tell("note: " + note);
    for (const std::string& warning : loaded.warnings) warn(warning, row);
    return std::make_shared<const Scene>(std::move(loaded.scene));
  }

  // These two fill in `row` as far as they get.

  void measure(const BatchItem& item, const std::shared_ptr<const Scene>& scene, SummaryRow& row) {
    const Measured found = measure_scene(scene, *options_.measure);
    for (const auto& [name, value] : found.values) {
      row.values.push_back(value);
      if (name == "until") row.until = value;
    }
    results_.write_answers(item, measured_csv(options_.measure->quantity, found));
    for (const std::string& warning : found.warnings) {
      if (options_.scene.strict) throw InputError(warning + " (an error with --strict)");
      warn(warning, row, item.file + ": ");
    }
  }

  void record_and_answer(const BatchItem& item, const std::shared_ptr<const Scene>& scene,
                         SummaryRow& row) {
    row.bodies = scene->bodies.size();
    row.queries = scene->queries.size();
    row.until = end_of(*scene, options_, item.file);
    const RecordStatus status =
        record(scene, results_.trace(item),
               {.goal = {.until = *row.until}, .max_work = options_.max_work});
    row.events = status.progress.listed;
    row.bytes = status.bytes;

    const TraceReader trace(results_.trace(item).string());
    Replay replay(trace);
    const Answers answers = replay_answers(trace, replay, scene->queries);
    std::string text;
    for (const BodyState& state : answers.states) append_answer(text, state);
    results_.write_answers(item, text);
    if (const auto unmet = check_expectations(trace).unmet; !unmet.empty())
      throw UnmetError(unmet.front());
    if (answers.reasons.empty()) return;
    const auto& [index, reason] = *answers.reasons.begin();
    const std::string message = fmt::format("query {}: {}", index + 1, reason);
    if (answers.status == kExitDamaged) throw DamageError(message);
    throw InputError(message);
  }

  void fail(const BatchItem& item, SummaryRow row, const std::string& message, int status) {
    tell(message.starts_with(item.file) ? message : item.file + ": " + message);
    row.status = "failed";
    row.message = message;
    try {
      results_.write_row(item, {}, row);
    } catch (const IoError& error) {
      tell(error.what());
      status = kExitDamaged;
    }
    count(&BatchOutcome::failed, status);
  }

  void count(std::size_t BatchOutcome::* counter, int status) {
    const std::scoped_lock lock(mutex_);
    ++(outcome_.*counter);
    outcome_.status = std::max(outcome_.status, status);
  }

  void tell(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    options_.tell(message);
  }

  const BatchOptions& options_;
  std::vector<BatchItem> items_;
  BatchResults results_;
  std::mutex mutex_;
  BatchOutcome outcome_;
};

}  // namespace

BatchOutcome run_batch(const BatchOptions& options) {
  std::vector<BatchItem> items = list_scenes(options.scenes);
  if (std::error_code absent; fs::equivalent(options.scenes, options.output, absent)) {
    throw InputError(options.output.string() +
                     ": found the folder of the scenes, expected another for the results");
  }
  return Batch(options, std::move(items)).run();
}

}  // namespace carom
