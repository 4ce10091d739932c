#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/engine/work_limit.hpp"
#include "core/measure/measure.hpp"
#include "format/scene/scene_file.hpp"
#include "tools/batch/shard.hpp"

namespace carom {

struct BatchOptions {
  std::filesystem::path scenes;
  std::filesystem::path output;
  SceneOptions scene{};
  std::optional<double> until{};  ///< Replaces the scenes' own; their queries are still reached.
  MaxWork max_work{};
  /// If set, each scene is measured instead, with no trace.
  std::optional<MeasureRequest> measure{};
  Shard shard{};
  std::size_t workers = 1;  ///< Scenes at once.
  /// Given each message for the user, one at a time.
  std::function<void(const std::string&)> tell = [](const std::string&) {};
};

/// Counts of this process's share.
struct BatchOutcome {
  std::size_t recorded = 0;  ///< Or measured.
  std::size_t skipped = 0;   ///< Finished by an earlier run with the same scene and options.
  std::size_t failed = 0;
  int status = 0;  ///< The worst exit status of any.
  std::filesystem::path summary{};
};

/// Records and answers a share of the scenes of a folder, or measures them, and writes a summary of
/// all that any process has done so far. The files do not depend on how the work was shared. A bad
/// scene is counted and passed. Throws InputError or IoError for a fault of either folder.
[[nodiscard]] BatchOutcome run_batch(const BatchOptions& options);

}  // namespace carom
