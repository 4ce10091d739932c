#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "format/trace/trace_reader.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/viewer_commands.hpp"
#include "viewer/movie/render.hpp"
#include "viewer/options.hpp"
#include "viewer/paint/lettering.hpp"
#include "viewer/source/failure.hpp"
#include "viewer/window/display.hpp"
#include "viewer/window/window.hpp"

namespace carom {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The first of these signals closes the window as the user would; a second ends the program.
void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
}

/// A file that has been read and checked: a trace, or else a scene that has not begun to run.
struct Source {
  std::string name;
  std::unique_ptr<Feed> trace{};
  std::shared_ptr<const Scene> scene{};
};

Source read_source(const std::string& path, const ViewerOptions& options) {
  if (path != "-" && is_trace_file(path)) {
    if (options.command == ViewerCommand::play) {
      throw InputError(path + ": found a trace, expected a scene; `carom view` shows a trace");
    }
    Source source{.name = path, .trace = open_trace(path)};
    const FeedStatus status = source.trace->status();
    if (status.troubled) tell("warning: " + status.note);
    if (status.growing) {
      tell("note: " + path + " is cut or still being written; so far it reaches t = " +
           number_text(std::max(source.trace->end_time(), 0.0)));
    }
    return source;
  }
  LoadedScene loaded = load_scene(path, options.scene);
  if (!options.gui_file) {
    for (const std::string& note : loaded.notes) tell("note: " + note);
    for (const std::string& warning : loaded.warnings) tell("warning: " + warning);
  }
  return {.name = options.gui_file.value_or(path == "-" ? "standard input" : path),
          .scene = std::make_shared<const Scene>(std::move(loaded.scene))};
}

std::optional<double> end_of(const Scene& scene, const ViewerOptions& options) {
  return options.limits.until ? options.limits.until : scene.until;
}

/// How far `render` must simulate a scene.
double render_end(const Source& source, const ViewerOptions& options) {
  if (picture_format(options.output) == PictureFormat::png) return options.at.value_or(0);
  std::optional<double> end = options.to ? options.to : default_end(*source.scene);
  if (!end)
    throw InputError(source.name +
                     " has no end and no queries; say with --to where the movie ends");
  return *end;
}

std::unique_ptr<Track> start_track(Source source, const ViewerOptions& options) {
  if (source.trace) return std::make_unique<Track>(source.name, std::move(source.trace));
  SimulationLimits limits = options.limits;
  limits.until = options.command == ViewerCommand::render ? render_end(source, options)
                                                          : end_of(*source.scene, options);
  return std::make_unique<Track>(source.name, simulate(source.scene, limits));
}

std::unique_ptr<Session> start_session(std::vector<Source> sources, const ViewerOptions& options) {
  std::unique_ptr<Session> session;
  if (options.command == ViewerCommand::play) {
    const Source& source = sources.front();
    auto game =
        std::make_unique<Game>(source.scene, options.output, end_of(*source.scene, options));
    auto track = std::make_unique<Track>(source.name, game->feed());
    session = std::make_unique<Session>(std::move(track), nullptr, std::move(game));
  } else {
    auto main = start_track(std::move(sources.front()), options);
    auto other = sources.size() > 1 ? start_track(std::move(sources.back()), options) : nullptr;
    session = std::make_unique<Session>(std::move(main), std::move(other));
  }
  session->look() = options.look;
  if (options.speed) session->playback().set_speed(*options.speed);
  if (options.region) session->fit_region(*options.region);
  if (options.framing == Framing::world) session->fit_all();
  if (options.framing == Framing::bodies) session->keep_in_view(true);
  if (options.follow) {
    session->select(options.follow);
    session->follow(true);
  }
  return session;
}

void check_request(const Source& source, const ViewerOptions& options) {
  if (options.look.labels || options.clock) {
    if (const auto problem = lettering_problem()) throw IoError(*problem);
  }
  const Scene& scene = source.trace ? source.trace->scene() : *source.scene;
  if (options.follow && *options.follow >= scene.bodies.size()) {
    throw InputError(fmt::format("--follow: found body {}, but {} has {} bodies, numbered from 0",
                                 *options.follow, source.name, scene.bodies.size()));
  }
  if (options.command == ViewerCommand::play && !scene.player) {
    throw InputError(source.name +
                     " has no [player] table, so there is nothing to play; "
                     "`carom view` shows it");
  }
}

void require_display(const ViewerOptions& options) {
  const std::optional<std::string> problem = display_problem();
  if (!problem) return;
  if (options.gui_file) {
    throw IoError(*options.gui_file + " asks for the viewer, but " + *problem +
                  "; with --no-gui, carom only prints the answers");
  }
  throw IoError(*problem + "; `carom render` draws pictures and movies without one");
}

void render_file(Session& session, const ViewerOptions& options) {
  if (options.frame_rate > kFastestGif && picture_format(options.output) == PictureFormat::gif) {
    tell(
        fmt::format("note: a GIF holds at most {} frames a second, so it gets that many; an .mp4 "
                    "holds more",
                    kFastestGif));
  }
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  int shown = 0;
  const auto keep_going = [&](double fraction) {
    const auto percent = static_cast<int>(100 * fraction);
    if (on_terminal && std::exchange(shown, percent) != percent) {
      std::fprintf(stderr, percent < 100 ? "\rrendering: %d%%" : "\r\033[K", percent);
    }
    return interrupted == 0;
  };
  render(session, {.path = options.output,
                   .from = options.at.value_or(options.from.value_or(0)),
                   .to = options.to,
                   .speed = options.speed,
                   .frame_rate = options.frame_rate,
                   .size = options.size,
                   .clock = options.clock,
                   .keep_going = keep_going});
}

[[noreturn]] void show_window(Session& session, const ViewerOptions& options) {
  Playback& playback = session.playback();
  if (options.at) playback.seek(*options.at);
  if (options.at && playback.wanted_time() != *options.at) {
    const std::string message = "the run ends at t = " + number_text(playback.span().end);
    tell("warning: --at: " + message);
    session.tell("At the end: " + message);
  }
  if (!options.paused && !options.at) playback.play();
  if (session.scales().orbits) session.look().trails = true;
  Window window(session, {.size = options.size,
                          .full_screen = options.full_screen,
                          .save_path = options.output,
                          .report_path = options.report});
  window.run([] { return interrupted == 0; });
  session.finish();
  // All that matters is on disk. A sum over a large crowd may be under way, and is not waited for.
  std::_Exit(0);
}

void run(const ViewerOptions& options) {
  std::vector<Source> sources;
  sources.reserve(options.files.size());
  for (const std::string& path : options.files) sources.push_back(read_source(path, options));
  check_request(sources.front(), options);
  const bool renders = options.command == ViewerCommand::render;
  if (!renders) require_display(options);

  catch_interrupts();
  const std::unique_ptr<Session> session = start_session(std::move(sources), options);
  if (!renders) show_window(*session, options);
  render_file(*session, options);
}

template <ViewerCommand kCommand>
Command runnable(Command command) {
  command.run = [](const Arguments& given) {
    try {
      run(read_viewer_options(kCommand, given));
    } catch (const InputError& error) {
      throw InputError(failure_text(error));
    }
    return kExitDone;
  };
  return command;
}

Program viewer_program() {
  Command view = view_command();
  view.options.push_back(
      {"--gui-file", "NAME", "Standard input is this gui scene, which carom has read"});
  const Command probe{
      .name = "probe",
      .summary = "Exit with 0 if a window can open, else 3",
      .run = [](const Arguments&) { return display_problem() ? kExitDamaged : kExitDone; }};
  return {.name = "carom-view",
          .version = CAROM_VERSION,
          .about =
              "The viewer of carom, which `carom view`, `render` and `play` start. Without a "
              "command it does `view`.",
          .commands = {runnable<ViewerCommand::view>(view),
                       runnable<ViewerCommand::render>(render_command()),
                       runnable<ViewerCommand::play>(play_command()), probe}};
}

}  // namespace
}  // namespace carom

int main(int count, char** words) {
  return carom::run_command_line(carom::viewer_program(), {words + 1, words + count});
}
