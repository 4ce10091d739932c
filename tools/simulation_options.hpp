#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/work_limit.hpp"
#include "core/scene/scene.hpp"
#include "format/scene/scene_file.hpp"
#include "tools/cli/command.hpp"

namespace carom {

/// How messages advise a softening or a tolerance on the command line.
inline constexpr GravitySettings kGravityOptions{"--softening", "--tolerance"};

/// --threads, --gravity-constant, --softening, --tolerance and --strict, which whatever simulates
/// takes.
[[nodiscard]] std::vector<Option> simulation_options();

/// Applies --threads, and returns what the others say.
[[nodiscard]] SceneOptions apply_simulation_options(const Arguments& arguments);

[[nodiscard]] Option max_work_option();
[[nodiscard]] MaxWork max_work(const Arguments& arguments);

/// `load_scene`, with its notes and warnings told to the user.
[[nodiscard]] std::shared_ptr<const Scene> open_scene(const std::string& path,
                                                      const SceneOptions& options);

/// Warns if the relative `drift` of a run's energy is above 1%, and names the options that help.
/// Returns the exit status, which is that of an error under --strict.
[[nodiscard]] int report_drift(const Scene& scene, std::optional<double> drift,
                               const Arguments& arguments);

}  // namespace carom
