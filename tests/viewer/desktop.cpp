#include "tests/viewer/desktop.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <cmath>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "tests/paths.hpp"

namespace carom {
namespace {

constexpr const char* kUsualSize = "960x720";

std::vector<std::string> server_words(const std::string& size, bool resets) {
  std::vector<std::string> words{"Xvfb", "-displayfd", "1",         "-screen",
                                 "0",    size + "x24", "-nolisten", "tcp"};
  if (!resets) words.emplace_back("-noreset");
  return words;
}

}  // namespace

Screen::Screen(const std::string& size, bool resets) : server_(server_words(size, resets)) {
  if (!eventually([this] { return server_.output().ends_with('\n') || !server_.running(); }) ||
      !server_.running()) {
    throw std::runtime_error("Xvfb did not start: " + server_.errors());
  }
  name_ = ":" + std::to_string(std::stoi(server_.output()));
}

void Screen::xdotool(const std::vector<std::string>& words) const {
  std::vector<std::string> line{setting(), "xdotool"};
  line.insert(line.end(), words.begin(), words.end());
  Process tool(line);
  if (tool.wait() != 0) throw std::runtime_error("xdotool failed: " + tool.errors());
}

Desktop::Desktop(std::vector<std::string> words, const std::string& input,
                 const std::string& screen)
    : screen_(screen.empty() ? kUsualSize : screen) {
  words.insert(words.begin(), {screen_.setting(), program_path()});
  words.insert(words.end(), {"--report", folder_ / "report"});
  if (screen.empty()) words.insert(words.end(), {"--size", kUsualSize});
  viewer_.emplace(words, input);
  await([](Report& shown) { return shown.contains("time"); });
}

void Desktop::xdotool(const std::vector<std::string>& words) const { screen_.xdotool(words); }

void Desktop::point_at(Vec2 pixel) const {
  xdotool(
      {"mousemove", std::to_string(std::lround(pixel.x)), std::to_string(std::lround(pixel.y))});
}

void Desktop::click(Vec2 pixel) const {
  point_at(pixel);
  xdotool({"click", "1"});
}

void Desktop::enter(const std::string& text) const {
  xdotool({"type", text});
  xdotool({"key", "Return"});
}

Desktop::Report Desktop::report() const {
  Report shown;
  std::istringstream lines(file_text(folder_ / "report"));
  for (std::string key; lines >> key && lines.ignore();) std::getline(lines, shown[key]);
  return shown;
}

Desktop::Report Desktop::await(const std::function<bool(Report&)>& condition) {
  Report shown;
  const auto holds = [&] { return condition(shown = report()); };
  if (!eventually([&] { return !viewer_->running() || holds(); }) || !viewer_->running()) {
    throw std::runtime_error("the viewer did not get there. It shows:\n" +
                             file_text(folder_ / "report") + viewer_->errors());
  }
  return shown;
}

Desktop::Report Desktop::await(const std::string& key, const std::string& value) {
  return await([&](Report& shown) { return shown[key] == value; });
}

Vec2 Desktop::place_in(const std::string& area, Vec2 fractions) const {
  const std::vector<double> box = numbers_in(report().at(area));
  const std::vector<double> window = numbers_in(report().at("window"));
  return {window.at(0) + box.at(0) + fractions.x * box.at(2),
          window.at(1) + box.at(1) + fractions.y * box.at(3)};
}

Vec2 Desktop::pixel_of(Vec2 point) const {
  const std::vector<double> camera = numbers_in(report().at("camera"));
  return place_in("stage", {0.5, 0.5}) +
         Vec2{point.x - camera.at(0), camera.at(1) - point.y} * camera.at(2);
}

Color Desktop::color_at(Vec2 pixel) const {
  Display* display = XOpenDisplay(screen_.name().c_str());
  if (display == nullptr) throw std::runtime_error("cannot open " + screen_.name());
  XImage* image = XGetImage(display, DefaultRootWindow(display), static_cast<int>(pixel.x),
                            static_cast<int>(pixel.y), 1, 1, AllPlanes, ZPixmap);
  const unsigned long value = XGetPixel(image, 0, 0);
  XDestroyImage(image);
  XCloseDisplay(display);
  return {static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
          static_cast<std::uint8_t>(value)};
}

std::vector<double> numbers_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<double>(stream), {}};
}

}  // namespace carom
