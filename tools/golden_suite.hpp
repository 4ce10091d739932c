#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/engine/work_limit.hpp"
#include "format/scene/scene_file.hpp"

namespace carom {

/// A scene and its accepted trace. One of the two files may not be there.
struct GoldenCase {
  std::string name;                           ///< The path within the folder, with no extension.
  std::vector<std::filesystem::path> scenes;  ///< More than one is an error.
  std::filesystem::path trace;
};

/// The cases of a folder and the folders in it, by name. Throws InputError if it has no scene.
[[nodiscard]] std::vector<GoldenCase> find_golden_cases(const std::filesystem::path& folder);

enum class Outcome : std::uint8_t {
  same,
  changed,
  unmet,     ///< An expectation of the scene fails, or is after its end.
  missing,   ///< A scene has no trace.
  orphaned,  ///< A trace has no scene.
  damaged,   ///< The accepted trace cannot be read.
  failed,    ///< The scene cannot be recorded, or its trace cannot be written.
};

[[nodiscard]] std::string outcome_name(Outcome outcome);

struct GoldenResult {
  std::string name;
  Outcome outcome = Outcome::same;
  std::string summary{};  ///< One line, with no line end.
  std::string details{};  ///< Whole lines.
  double time = 0;        ///< Where a changed trace parts from the accepted one.
  int status = 0;         ///< The exit status that it calls for in a check.
};

struct GoldenOptions {
  SceneOptions scene{};
  std::optional<double> within{};
  MaxWork max_work{};
};

/// Records the case's scene at `fresh`, and compares that with the accepted trace. A file stays at
/// `fresh` if the outcome is changed, unmet, missing or damaged. Errors become outcomes.
[[nodiscard]] GoldenResult check_golden_case(const GoldenCase& golden,
                                             const std::filesystem::path& fresh,
                                             const GoldenOptions& options);

/// The results as JUnit XML.
[[nodiscard]] std::string junit_report(const std::string& suite,
                                       std::span<const GoldenResult> results);

/// `word` as a shell reads it back.
[[nodiscard]] std::string shell_word(const std::string& word);

}  // namespace carom
