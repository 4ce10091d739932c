#include "viewer/options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "viewer/movie/render.hpp"
#include "viewer/state/text.hpp"

namespace carom {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();
constexpr double kSmallest = std::numeric_limits<double>::min();

struct Range {
  double least;
  double most;
  const char* words;
  bool whole = false;
};

constexpr Range kTime{0, kLargest, "a time of 0 or more"};
constexpr Range kSide{16, 8192, "WIDTHxHEIGHT, each from 16 to 8192", true};

// CLI11 rounds some doubles wrongly, so numbers are taken as text.
double read_number(const std::string& option, const std::string& text, std::string_view part,
                   const Range& range) {
  const std::optional<double> number = typed_number(part);
  if (!number || *number < range.least || *number > range.most ||
      (range.whole && *number != std::floor(*number))) {
    throw InputError(option + ": found \"" + text + "\", expected " + range.words);
  }
  return *number;
}

void add_text(CLI::App& command, const std::string& name, const char* value, const char* help,
              const std::function<void(const std::string&)>& take) {
  command.add_option_function<std::string>(name, take, help)->type_name(value);
}

void add_number(CLI::App& command, const std::string& name, const char* value, const char* help,
                const Range& range, const std::function<void(double)>& take) {
  add_text(command, name, value, help,
           [=](const std::string& text) { take(read_number(name, text, text, range)); });
}

void add_time(CLI::App& command, const std::string& name, const char* help,
              std::optional<double>& time) {
  add_number(command, name, "T", help, kTime, [&time](double number) { time = number; });
}

/// Adds an option with two values. `take` learns whether it was the second.
void add_choice(CLI::App& command, const std::string& name, const std::string& first,
                const std::string& second, const char* help,
                const std::function<void(bool)>& take) {
  add_text(command, name, (first + '|' + second).c_str(), help, [=](const std::string& text) {
    if (text != first && text != second) {
      throw InputError(name + ": found \"" + text + "\", expected " + first + " or " + second);
    }
    take(text == second);
  });
}

Rectangle read_region(const std::string& text) {
  constexpr Range kCoordinate{-1e150, 1e150, "X0,Y0,X1,Y1: two opposite corners"};
  std::array<double, 4> numbers{};
  std::string_view rest = text;
  for (double& number : numbers) {
    const std::size_t comma = &number == &numbers.back() ? rest.size() : rest.find(',');
    number = read_number("--region", text, rest.substr(0, comma), kCoordinate);
    rest.remove_prefix(comma < rest.size() ? comma + 1 : rest.size());
  }
  Rectangle region = kNothing;
  region.include({numbers[0], numbers[1]});
  region.include({numbers[2], numbers[3]});
  if (!(std::min(region.size().x, region.size().y) > 1e-150)) {
    throw InputError("--region: found \"" + text + "\", expected one with a width and a height");
  }
  return region;
}

void add_look_options(CLI::App& command, ViewerOptions& options) {
  add_text(command, "--size", "WxH", "In pixels", [&](const std::string& text) {
    const std::size_t cross = std::min(text.find('x'), text.size());
    options.size = {
        read_number("--size", text, text.substr(0, cross), kSide),
        read_number("--size", text, text.substr(std::min(cross + 1, text.size())), kSide)};
  });
  add_number(command, "--speed", "X", "Simulated seconds for each second shown",
             {Playback::kSlowest, Playback::kFastest, "a speed from 1e-6 to 1e9"},
             [&](double speed) { options.speed = speed; });
  add_choice(command, "--color", "scene", "speed", "What colours the bodies",
             [&](bool by_speed) { options.look.color_by_speed = by_speed; });
  add_choice(command, "--theme", "dark", "light", "The colours of all else",
             [&](bool light) { options.look.theme = light ? Theme::light : Theme::dark; });
  add_choice(command, "--frame", "world", "bodies", "Show the world, or keep the bodies in view",
             [&](bool bodies) { options.framing = bodies ? Framing::bodies : Framing::world; });
  add_text(command, "--region", "X0,Y0,X1,Y1", "Show this part of the world",
           [&](const std::string& text) { options.region = read_region(text); });
  command.add_flag("--labels", options.look.labels, "Write each body's index");
  command.add_flag("--trails", options.look.trails, "Draw where the bodies have been");
  command.add_flag("--arrows", options.look.arrows, "Draw velocities");
  add_number(command, "--follow", "BODY", "Keep this body in the middle",
             {0, kMaxBodies, "the index of a body", true},
             [&](double body) { options.follow = BodyId(static_cast<std::uint32_t>(body)); });
}

void add_simulation_options(CLI::App& command, ViewerOptions& options) {
  add_number(command, "--threads", "N", "Use at most N threads",
             {1, kLargest, "a whole number, 1 or more", true}, [&](double count) {
               options.threads = static_cast<std::size_t>(std::min(count, 4096.0));
             });
  add_number(command, "--gravity-constant", "G", "Use G for mutual gravity",
             {0, kLargest, "a number, 0 or more"},
             [&](double constant) { options.scene.gravity_constant = constant; });
  add_number(command, "--softening", "L", "Soften mutual gravity within L metres",
             {0, kLargest, "a number, 0 or more"},
             [&](double length) { options.scene.softening = length; });
  add_number(command, "--tolerance", "E", "The error that one step may add to a position",
             {kSmallest, kLargest, "a number above 0"},
             [&](double tolerance) { options.scene.tolerance = tolerance; });
  command.add_flag("--strict", options.scene.strict, "Make each warning an error");
}

void add_window_options(CLI::App& command, ViewerOptions& options) {
  add_time(command, "--until", "Simulate a scene up to this time", options.limits.until);
  command.add_flag("--paused", options.paused, "Start paused");
  command.add_flag("--fullscreen", options.full_screen, "Fill the screen");
  command.add_option("--report", options.report, "Keep what is shown in this file, as text");
}

void add_budget(CLI::App& command, ViewerOptions& options) {
  add_number(command, "--budget", "MB", "The most disk that a simulated scene may take",
             {1, 1e12, "a whole number of megabytes, 1 or more", true}, [&](double size) {
               options.limits.budget = static_cast<std::uint64_t>(size) * kMegabyte;
             });
}

CLI::App& add_command(CLI::App& app, ViewerOptions& options, ViewerCommand which, const char* name,
                      const char* help) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&options, which] { options.command = which; });
  if (which == ViewerCommand::probe) return command;
  command.add_option("FILE", options.files, "A trace or a scene; - is standard input")
      ->required()
      ->expected(1, which == ViewerCommand::play ? 1 : 2);
  command.add_option("-o,--output", options.output, "The file to write")
      ->required(which != ViewerCommand::view);
  add_look_options(command, options);
  add_simulation_options(command, options);
  return command;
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

std::optional<ViewerOptions> read_viewer_options(std::vector<std::string> words) {
  ViewerOptions options;
  CLI::App app("The viewer of carom, which `carom view`, `render` and `play` start.", "carom-view");
  app.set_version_flag("--version", "carom-view " CAROM_VERSION);
  app.require_subcommand(1);

  CLI::App& view = add_command(app, options, ViewerCommand::view, "view", "Open one or two runs");
  add_time(view, "--at", "Start paused at this time", options.at);
  add_window_options(view, options);
  add_budget(view, options);
  add_text(view, "--gui-file", "NAME", "Standard input is this gui scene, which carom has read",
           [&](const std::string& name) { options.gui_file = name; });

  CLI::App& render =
      add_command(app, options, ViewerCommand::render, "render", "Draw a picture or a movie");
  add_time(render, "--at", "The time of a picture", options.at);
  add_time(render, "--from", "The start of a movie", options.from);
  add_time(render, "--to", "The end of a movie", options.to);
  add_number(render, "--fps", "N", "Frames a second of a movie",
             {0.1, 240, "a number from 0.1 to 240"},
             [&](double rate) { options.frame_rate = rate; });
  render.add_flag("--clock", options.clock, "Write the time in the picture");
  add_budget(render, options);

  add_window_options(add_command(app, options, ViewerCommand::play, "play", "Play a scene live"),
                     options);
  add_command(app, options, ViewerCommand::probe, "probe",
              "Exit with 0 if a window can open, else 3");

  // `carom-view FILE` means `view`, as when a file manager starts it.
  const auto is_first = [&](const CLI::App* command) { return command->check_name(words.front()); };
  if (!words.empty() && !words.front().starts_with("--") && words.front() != "-h" &&
      app.get_subcommands(is_first).empty()) {
    words.insert(words.begin(), "view");
  }
  std::ranges::reverse(words);  // As CLI11 takes them.
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see `carom-view --help`");
  }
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
