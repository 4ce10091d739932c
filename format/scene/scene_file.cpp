#include "format/scene/scene_file.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/errors.hpp"
#include "core/motion/error_budget.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/overlaps.hpp"
#include "format/scene/rows.hpp"
#include "format/scene/table_reader.hpp"
#include "format/scene/toml_reader.hpp"

namespace carom {
namespace {

/// The content decides, since a scene may come through a pipe; the name only settles doubt.
Draft read_any_format(const Source& source) {
  const std::optional<Row> first = Rows(source.text()).next();
  if (!first) source.refuse(1, "an empty file", "a scene");
  const std::string_view text = first->text.substr(0, first->text.find('#'));
  const bool assigns = text.find('=') != std::string_view::npos && !text.starts_with("sep=");
  const bool toml = text.starts_with('[') || assigns || source.name().ends_with(".toml");
  return toml && !is_course_file(source) ? read_toml_scene(source) : read_table_scene(source);
}

void apply_options(const SceneOptions& options, const Source& source, Scene& scene) {
  Scene bare{.world = scene.world};
  if (options.gravity_constant) bare.world.gravity_constant = *options.gravity_constant + 0.0;
  if (options.softening) bare.world.softening = *options.softening + 0.0;
  if (options.tolerance) bare.world.tolerance = options.tolerance;
  if (const auto violation = find_violation(bare)) {
    throw InputError(source.at(0, "with the options given: " + violation->message));
  }
  scene.world = bare.world;
}

void warn_of_tolerance(const SceneOptions& options, const Source& source, Draft& draft) {
  const std::optional<double> tolerance = draft.loaded.scene.world.tolerance;
  if (!tolerance || *tolerance >= kLeastTolerance) return;
  const std::size_t line = options.tolerance ? 0 : draft.line_of(ScenePart::world, 0, "tolerance");
  draft.loaded.warnings.push_back(
      source.at(line, fmt::format("a tolerance of {} is below what doubles can give; {} is used",
                                  number_text(*tolerance), number_text(kLeastTolerance))));
}

void warn_of_overlaps(const Source& source, Draft& draft) {
  constexpr std::size_t kCounted = 1000;
  constexpr std::size_t kNamed = 5;
  const Scene& scene = draft.loaded.scene;
  const auto overlaps = find_overlaps(scene.world, scene.bodies, {}, {.limit = kCounted + 1});
  if (overlaps.empty()) return;
  std::string message = "bodies overlap at the start: ";
  for (std::size_t k = 0; k < std::min(kNamed, overlaps.size()); ++k) {
    message += fmt::format("{}{} and {} by {:.3g}", k > 0 ? ", " : "", overlaps[k].first,
                           overlaps[k].second, overlaps[k].depth);
  }
  if (overlaps.size() > kNamed) {
    message += fmt::format(", ... ({}{} pairs)", overlaps.size() > kCounted ? "over " : "",
                           std::min(kCounted, overlaps.size()));
  }
  const std::size_t line = draft.line_of(ScenePart::body, overlaps.front().second, "position");
  draft.loaded.warnings.push_back(source.at(line, message));
}

}  // namespace

LoadedScene parse_scene(std::string_view bytes, const std::string& name,
                        const SceneOptions& options) {
  const Source source(bytes, name);
  Draft draft = read_any_format(source);
  if (const auto violation = find_violation(draft.loaded.scene)) {
    const std::size_t line = draft.line_of(violation->part, violation->index, violation->key);
    throw InputError(source.at(line, violation->message));
  }
  apply_options(options, source, draft.loaded.scene);
  if (draft.describe_world) {
    draft.loaded.notes.push_back(source.at(0, draft.describe_world(draft.loaded.scene.world)));
  }
  warn_of_tolerance(options, source, draft);
  warn_of_overlaps(source, draft);
  if (options.strict && !draft.loaded.warnings.empty()) {
    throw InputError(draft.loaded.warnings.front() + " (an error with --strict)");
  }
  return std::move(draft.loaded);
}

LoadedScene load_scene(const std::string& path, const SceneOptions& options) {
  return parse_scene(read_bytes(path), path == "-" ? "<stdin>" : path, options);
}

}  // namespace carom
