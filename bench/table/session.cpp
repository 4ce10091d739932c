#include "bench/table/session.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iterator>
#include <sstream>

#include <fmt/format.h>

#include "bench/workloads.hpp"
#include "core/base/errors.hpp"
#include "format/scene/scene_file.hpp"
#include "format/trace/trace_writer.hpp"

namespace carom::bench {

std::string figure(double value) {
  if (value == 0) return "0";
  if (std::abs(value) < 1e-3) return fmt::format("{:.1e}", value);
  const double digits = std::floor(std::log10(std::abs(value))) + 1;
  return fmt::format("{:.{}f}", value, digits >= 3 ? 0 : 3 - static_cast<int>(digits));
}

void advance_or_give_up(Simulator& simulator, Goal goal, std::uint64_t epochs) {
  constexpr double kMostSeconds = 120;
  constexpr std::uint64_t kSlice = 50'000;
  const double started = seconds_now();
  do {
    if (seconds_now() - started > kMostSeconds) {
      throw InputError(
          fmt::format("the run had only reached t={} after {} s", simulator.time(), kMostSeconds));
    }
    goal.work = simulator.work() + kSlice;
  } while (simulator.advance(goal) == Stop::work && simulator.progress().epochs < epochs);
}

std::string Session::course_file() const {
  if (!settings.course.empty()) return settings.course;
  return folder.write("course.txt", scene_to_course(course_like_gas()));
}

std::string Session::course_name() const {
  const Scene scene = load_scene(course_file()).scene;
  return fmt::format("{} attracting discs", scene.bodies.size());
}

Outcome Session::carom(std::vector<std::string> words, const std::string& input) const {
  words.insert(words.begin(), CAROM_PROGRAM);
  return run_process(folder, std::move(words), input);
}

Outcome Session::record(const std::string& scene, const std::vector<std::string>& options) const {
  std::filesystem::remove(trace());
  std::vector<std::string> words{"record", scene, "-o", trace()};
  words.insert(words.end(), options.begin(), options.end());
  return carom(std::move(words));
}

Pace Session::pace(const Scene& scene, Goal goal, std::uint64_t epochs) const {
  std::filesystem::remove(trace());
  const auto shared = std::make_shared<const Scene>(scene);
  const double opened = seconds_now();
  TraceWriter writer(trace(), shared);
  Simulator simulator(shared, &writer);
  simulator.advance({.until = 0});
  writer.flush();
  const double started = seconds_now();
  advance_or_give_up(simulator, goal, epochs);
  const Progress progress = simulator.progress();
  simulator.finish();
  writer.finish();
  return {seconds_now() - started, progress, started - opened};
}

double Session::best_time(const std::function<void()>& work) const {
  double best = kInfinity;
  for (int round = 0; round < settings.rounds; ++round) {
    const double started = seconds_now();
    work();
    best = std::min(best, seconds_now() - started);
  }
  return best;
}

double Session::least_of_rounds(const std::function<double()>& measure) const {
  constexpr double kEnoughSeconds = 3;
  double least = kInfinity;
  double spent = 0;
  for (int round = 0; round < settings.rounds && spent < kEnoughSeconds; ++round) {
    const double seconds = measure();
    least = std::min(least, seconds);
    spent += seconds;
  }
  return least;
}

std::pair<double, double> Session::median_round(const std::function<double()>& first,
                                                const std::function<double()>& second) const {
  std::vector<std::pair<double, double>> rounds(static_cast<std::size_t>(settings.rounds));
  for (auto& times : rounds) times = {first(), second()};
  std::ranges::sort(rounds, {}, [](const auto& times) { return times.second / times.first; });
  return rounds[rounds.size() / 2];
}

std::optional<std::vector<double>> Session::ask_peer(const std::string& job,
                                                     const std::vector<double>& arguments,
                                                     const Scene& scene) const {
  try {
    run_process(folder, {settings.python, "-c", "import " + job.substr(0, job.find('_'))});
  } catch (const IoError&) {
    return std::nullopt;
  }
  std::string text = fmt::format("{} {}\n", scene.world.size.x, scene.world.softening);
  for (const Body& body : scene.bodies) {
    text += fmt::format("{} {} {} {} {} {}\n", body.position.x, body.position.y, body.velocity.x,
                        body.velocity.y, body.radius, body.mass * scene.world.gravity_constant);
  }
  std::vector<std::string> words{settings.python, CAROM_SOURCE_DIR "/bench/peers.py", job};
  for (const double argument : arguments) words.push_back(fmt::format("{}", argument));
  std::istringstream numbers(
      run_process(folder, std::move(words), folder.write("bodies.txt", text)).output);
  return std::vector<double>(std::istream_iterator<double>(numbers), {});
}

void Session::add(Finding line) {
  fmt::print(stderr, "  {}: {} ({})\n", line.work, line.measured, line.detail);
  findings.push_back(std::move(line));
}

void Session::add_without_peer(const std::string& work, const std::string& target,
                               const std::string& peer, const std::string& detail) {
  add({work, peer + " is not installed", target, std::nullopt, detail});
}

void Session::add_speedup(const std::string& work, double one, double two) {
  add({"Two threads, " + work, figure(one / two) + " × one thread", "≥ 1.7", one >= 1.7 * two,
       fmt::format("{} s against {} s", figure(two), figure(one))});
}

}  // namespace carom::bench
