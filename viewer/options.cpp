#include "viewer/options.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "tools/cli/scene_options.hpp"
#include "viewer/movie/render.hpp"
#include "viewer/state/text.hpp"

namespace carom {
namespace {

struct Range {
  double least;
  double most;
  const char* words;
  bool whole = false;
};

/// The `kCount` numbers that `separator` parts in the value of an option, if that is given.
template <std::size_t kCount>
std::optional<std::array<double, kCount>> read_numbers(const Arguments& given, const char* name,
                                                       const Range& range, char separator = ',') {
  const std::optional<std::string> text = given.text(name);
  if (!text) return std::nullopt;
  std::array<double, kCount> numbers{};
  std::string_view rest = *text;
  for (double& number : numbers) {
    const std::size_t end = &number == &numbers.back() ? rest.size() : rest.find(separator);
    number = typed_number(rest.substr(0, end)).value_or(kInfinity);
    if (number < range.least || number > range.most ||
        (range.whole && number != std::floor(number))) {
      given.refuse(name, range.words);
    }
    rest.remove_prefix(end < rest.size() ? end + 1 : rest.size());
  }
  return numbers;
}

std::optional<double> read_within(const Arguments& given, const char* name, const Range& range) {
  const auto numbers = read_numbers<1>(given, name, range);
  return numbers ? std::optional(numbers->front()) : std::nullopt;
}

std::optional<double> read_time(const Arguments& given, const char* name) {
  return read_within(given, name, {0, std::numeric_limits<double>::max(), "a time of 0 or more"});
}

std::optional<Vec2> read_size(const Arguments& given) {
  const auto sides =
      read_numbers<2>(given, "--size", {16, 8192, "WIDTHxHEIGHT, each from 16 to 8192", true}, 'x');
  return sides ? std::optional(Vec2{(*sides)[0], (*sides)[1]}) : std::nullopt;
}

std::optional<Rectangle> read_region(const Arguments& given) {
  const auto corners =
      read_numbers<4>(given, "--region", {-1e150, 1e150, "X0,Y0,X1,Y1: two opposite corners"});
  if (!corners) return std::nullopt;
  const auto [x0, y0, x1, y1] = *corners;
  Rectangle region = kNothing;
  region.include({x0, y0});
  region.include({x1, y1});
  if (!(std::min(region.size().x, region.size().y) > 1e-150)) {
    given.refuse("--region", "one with a width and a height");
  }
  return region;
}

void read_picture_options(const Arguments& given, ViewerOptions& options) {
  options.size = read_size(given);
  options.region = read_region(given);
  options.speed = read_within(given, "--speed",
                              {Playback::kSlowest, Playback::kFastest, "a speed from 1e-6 to 1e9"});
  if (const auto frame = given.text("--frame")) {
    options.framing = *frame == "bodies" ? Framing::bodies : Framing::world;
  }
  if (const auto body =
          read_within(given, "--follow", {0, kMaxBodies, "the index of a body", true})) {
    options.follow = BodyId(static_cast<std::uint32_t>(*body));
  }
  options.look.color_by_speed = given.text("--color") == "speed";
  options.look.theme = given.text("--theme") == "light" ? Theme::light : Theme::dark;
  options.look.labels = given.has("--labels");
  options.look.trails = given.has("--trails");
  options.look.arrows = given.has("--arrows");
}

void check_render_options(const ViewerOptions& options) {
  if (picture_format(options.output) == PictureFormat::png) {
    if (options.from || options.to || options.frame_rate) {
      throw InputError("--from, --to and --fps are for a .gif or .mp4; a .png takes --at");
    }
  } else if (options.at) {
    throw InputError("--at is for a .png; a movie takes --from and --to");
  } else if (options.to && *options.to < options.from.value_or(0)) {
    throw InputError("--to: found " + number_text(*options.to) + ", expected no less than --from");
  }
}

}  // namespace

ViewerOptions read_viewer_options(ViewerCommand command, const Arguments& given) {
  ViewerOptions options;
  options.command = command;
  for (const char* name : {"SCENE", "FILE", "OTHER"}) {
    if (given.has(name)) options.files.push_back(*given.text(name));
  }
  options.output = given.text("--output").value_or("");
  options.report = given.text("--report").value_or("");
  options.gui_file = given.text("--gui-file");
  options.at = read_time(given, "--at");
  options.from = read_time(given, "--from");
  options.to = read_time(given, "--to");
  options.frame_rate = read_within(given, "--fps", {0.1, 240, "a number from 0.1 to 240"});
  options.paused = given.has("--paused");
  options.full_screen = given.has("--fullscreen");
  options.clock = given.has("--clock");
  options.limits.until = read_time(given, "--until");
  if (const auto size = read_within(given, "--budget",
                                    {1, 1e12, "a whole number of megabytes, 1 or more", true})) {
    options.limits.budget = static_cast<std::uint64_t>(*size) * kMegabyte;
  }
  options.scene = apply_simulation_options(given);
  read_picture_options(given, options);

  if (std::ranges::count(options.files, "-") > 1) {
    throw InputError("found - twice, but standard input holds one scene");
  }
  if (options.region && options.framing) {
    throw InputError("found both --region and --frame, expected at most one");
  }
  if (options.follow && options.framing == Framing::bodies) {
    throw InputError("found both --follow and --frame bodies, expected at most one");
  }
  if (options.command == ViewerCommand::render) check_render_options(options);
  return options;
}

}  // namespace carom
