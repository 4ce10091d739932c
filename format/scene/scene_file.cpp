#include "format/scene/scene_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/errors.hpp"
#include "core/history/wording.hpp"
#include "core/motion/error_budget.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/elastic_pile.hpp"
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

/// A body that starts inside a wall or another body.
struct StartOverlap {
  BodyId body{};
  Partner partner{};
  double depth = 0;
};

/// Up to `limit` of them: those of two bodies, then those with walls.
std::vector<StartOverlap> overlaps_at_start(const Scene& scene, std::size_t limit) {
  std::vector<StartOverlap> found;
  const OverlapSearch search{.limit = limit, .roundings = kStartRoundings};
  for (const auto& [first, second, depth] : find_overlaps(scene.world, scene.bodies, {}, search)) {
    found.push_back({first, second, depth});
  }
  for (BodyId body = 0; body < scene.bodies.size(); ++body) {
    for (const Wall wall : kWalls) {
      const double depth = depth_in_wall(scene.world, scene.bodies[body], wall);
      if (depth > 0 && found.size() < limit) found.push_back({body, wall, depth});
    }
  }
  return found;
}

void warn_of_overlaps(const Source& source, Draft& draft) {
  constexpr std::size_t kCounted = 1000;
  constexpr std::size_t kNamed = 5;
  const std::vector<StartOverlap> overlaps = overlaps_at_start(draft.loaded.scene, kCounted + 1);
  if (overlaps.empty()) return;
  std::string message = "bodies overlap at the start: ";
  for (std::size_t k = 0; k < std::min(kNamed, overlaps.size()); ++k) {
    const auto& [body, partner, depth] = overlaps[k];
    message += fmt::format("{}{} and {} by {:.3g}", k > 0 ? ", " : "", body,
                           partner.is_wall() ? party_text(partner) : std::to_string(partner.body()),
                           depth);
  }
  if (overlaps.size() > kNamed) {
    message += fmt::format(", ... ({}{} pairs)", overlaps.size() > kCounted ? "over " : "",
                           std::min(kCounted, overlaps.size()));
  }
  const StartOverlap& first = overlaps.front();
  const BodyId blamed = first.partner.is_wall() ? first.body : first.partner.body();
  const std::size_t line = draft.line_of(ScenePart::body, blamed, "position");
  draft.loaded.warnings.push_back(source.at(line, message));
}

void note_elastic_pile(const Source& source, Draft& draft) {
  if (!is_elastic_pile(draft.loaded.scene)) return;
  draft.loaded.notes.push_back(
      source.at(draft.line_of(ScenePart::world, 0, "restitution"),
                "the bodies will pile up but lose no energy, so once they move they never settle, "
                "and the run is slow; set `restitution` below 1 in [world] to let them rest"));
}

void note_many_bodies(const Source& source, Draft& draft) {
  const std::size_t count = draft.loaded.scene.bodies.size();
  if (count <= kAssuredBodies) return;
  draft.loaded.notes.push_back(source.at(
      0, fmt::format("{} bodies are past the limit of {}; the run stops with a message if they do "
                     "not fit a trace",
                     count, kAssuredBodies)));
}

}  // namespace

LoadedScene parse_scene(std::string bytes, const std::string& name, const SceneOptions& options) {
  const Source source(std::move(bytes), name);
  Draft draft = read_any_format(source);
  if (const auto violation = find_violation(draft.loaded.scene)) {
    const std::size_t line = draft.line_of(violation->part, violation->index, violation->key);
    throw InputError(source.at(line, violation->message));
  }
  apply_options(options, source, draft.loaded.scene);
  if (draft.describe_world) {
    draft.loaded.notes.push_back(source.at(0, draft.describe_world(draft.loaded.scene.world)));
  }
  note_elastic_pile(source, draft);
  note_many_bodies(source, draft);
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
