#include "viewer/window/window.hpp"

#include <SFML/System/Err.hpp>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <fstream>
#include <thread>
#include <utility>

#include "core/base/errors.hpp"
#include "viewer/paint/painter.hpp"
#include "viewer/window/imgui_backend.hpp"
#include "viewer/window/keys.hpp"
#include "viewer/window/presenter.hpp"
#include "viewer/window/side_panel.hpp"
#include "viewer/window/stage.hpp"
#include "viewer/window/transport_bar.hpp"

namespace carom {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Where the display does not pace frames, this does. It is a little under a sixtieth of a second,
/// so that it never makes a frame miss a display that does.
constexpr auto kShortestFrame = 14ms;
constexpr auto kIdleFrame = 250ms;
constexpr auto kIdlePoll = 5ms;

/// ImGui needs this many frames to settle after an input.
constexpr int kSettlingFrames = 3;

/// In heights of the font: the side panel shows by itself where it leaves the scene this much.
constexpr float kLeastStageWidth = 28;

/// 1 on an ordinary screen, and more on a dense one.
float interface_scale() {
  const auto height = static_cast<float>(desktop_size().y);
  return std::clamp(std::floor(height / 1080 * 4) / 4, 1.0F, 3.0F);
}

sf::Vector2u first_size(const WindowOptions& options) {
  // SFML remarks there on such things as a display without vertical sync.
  sf::err().rdbuf(nullptr);
  const sf::Vector2u desktop = desktop_size();
  const Vec2 usual = Vec2{1280, 800} * interface_scale();
  const Vec2 size = options.size.value_or(
      Vec2{std::min(usual.x, desktop.x * 0.95), std::min(usual.y, desktop.y * 0.9)});
  return {static_cast<unsigned>(size.x), static_cast<unsigned>(size.y)};
}

sf::String title_of(const Session& session) {
  const std::string title = session.main().name() + " - carom";
  return sf::String::fromUtf8(title.begin(), title.end());
}

double seconds_between(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

/// Frames a second, over spells long enough for the number to be read.
class FrameRate {
 public:
  /// Takes a frame's length, and returns the rate of the last whole spell, or 0 before the first.
  double count(double seconds) {
    ++frames_;
    seconds_ += seconds;
    if (seconds_ > 0.5 && frames_ >= 10)
      rate_ = std::exchange(frames_, 0) / std::exchange(seconds_, 0);
    return rate_;
  }

 private:
  int frames_ = 0;
  double seconds_ = 0;
  double rate_ = 0;
};

}  // namespace

class Window::Parts {
 public:
  Parts(Session& session, const WindowOptions& options)
      : session_(session),
        imgui_(window_),
        ui_{.fonts = apply_sizes(interface_scale()),
            .save_path = options.save_path,
            .full_screen = options.full_screen},
        framed_size_(first_size(options)),
        report_path_(options.report_path) {
    open();
  }

  void run(const std::function<bool()>& keep_going) {
    Clock::time_point last = Clock::now();
    FrameRate rate;
    bool rested = true;
    for (int frames_due = kSettlingFrames; !ui_.quit && keep_going();) {
      if (imgui_.poll() || is_changing()) frames_due = kSettlingFrames;
      const Clock::time_point now = Clock::now();
      if (frames_due == 0 && now - last < kIdleFrame) {
        rested = true;
        std::this_thread::sleep_for(kIdlePoll);
        continue;
      }
      const double seconds = seconds_between(std::exchange(last, now), now);
      if (!std::exchange(rested, false)) ui_.frame_rate = rate.count(seconds);
      frame(seconds);
      frames_due = std::max(frames_due - 1, 0);
      std::this_thread::sleep_until(now + kShortestFrame);
    }
  }

  void frame(double seconds) {
    imgui_.poll();
    for (const WindowEvent& event : imgui_.begin_frame(seconds)) {
      if (event.kind == WindowEvent::Kind::closed) ui_.quit = true;
      keys_.handle(event, session_, ui_);
    }
    apply_theme(session_.look().theme);
    if (ui_.focus_time) imgui_.hold_events(kSettlingFrames);
    keys_.steer(session_);
    session_.update(seconds);

    const bool was_typing = ImGui::GetIO().WantTextInput;
    lay_out();
    // ImGui says whether a field has the keyboard up to two frames late.
    if (was_typing ? !ImGui::IsAnyItemActive() : ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
      imgui_.hold_events(1);
    }
    paint(session_, canvas_);
    present();
    if (!report_path_.empty()) write_report();
    if (ui_.full_screen != full_screen_) open();
  }

 private:
  /// SFML makes a new window, with a new OpenGL context, to enter or leave the full screen.
  void open() {
    presenter_.reset();
    if (window_.isOpen() && !full_screen_) framed_size_ = window_.getSize();
    full_screen_ = ui_.full_screen;
    const bool placed = full_screen_ && open_full_screen(window_, title_of(session_));
    if (!full_screen_) open_framed(window_, framed_size_, title_of(session_));
    window_.setVerticalSyncEnabled(true);
    presenter_.emplace();
    if (placed) return;
    // SFML 2.5 centres a window vertically by the screen's width, which can push it off the screen.
    const sf::Vector2i room = sf::Vector2i(desktop_size()) - sf::Vector2i(window_.getSize());
    window_.setPosition({std::max(room.x / 2, 0), std::max(room.y / 2, 0)});
  }

  [[nodiscard]] bool is_changing() const {
    const Playback& playback = session_.playback();
    return playback.playing() || playback.wanted_time() != session_.time() || session_.busy() ||
           ImGui::IsAnyMouseDown();
  }

  void lay_out() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float panel_width = std::min(SidePanel::width(), size.x - 1);
    ui_.panel_shown =
        ui_.panel_wanted.value_or(session_.game() == nullptr &&
                                  size.x - panel_width >= kLeastStageWidth * ImGui::GetFontSize());
    const float stage_width = std::max(size.x - (ui_.panel_shown ? panel_width : 0), 1.0F);
    const float bar_height = TransportBar::height(size.x);
    const ImVec2 stage{stage_width, std::max(size.y - bar_height, 1.0F)};
    // The panel reaches to the bottom where the bar can spare the room.
    const bool tall_panel = TransportBar::fits_one_row(stage_width);
    session_.camera().resize({stage.x, stage.y});

    ui_.report.clear();
    const sf::Vector2f corner(window_.getPosition());
    ui_.record("window", Area{{corner.x, corner.y}, size});
    ui_.record("playing", !session_.playback().playing()  ? "no"
                          : session_.playback().reverse() ? "backwards"
                                                          : "forwards");
    draw_stage(session_, ui_, {{0, 0}, stage});
    if (ui_.panel_shown) {
      side_panel_.draw(session_, ui_, {{stage.x, 0}, {panel_width, tall_panel ? size.y : stage.y}});
    }
    transport_bar_.draw(session_, ui_, {{0, stage.y}, {tall_panel ? stage.x : size.x, bar_height}});
    if (ui_.help_shown) draw_help(session_, ui_, {{0, 0}, {size.x, stage.y}});
  }

  void present() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    presenter_->present(canvas_, static_cast<int>(size.x), static_cast<int>(size.y),
                        colors().panel);
    imgui_.end_frame();
    window_.display();
  }

  /// A reader sees the old report or the new one, never a part.
  void write_report() {
    if (ui_.report == written_report_) return;
    const std::string draft = report_path_ + ".new";
    const bool written = static_cast<bool>(std::ofstream(draft) << ui_.report << std::flush);
    if (!written || std::rename(draft.c_str(), report_path_.c_str()) != 0) {
      throw IoError(report_path_ + ": cannot be written: " + std::strerror(errno));
    }
    written_report_ = ui_.report;
  }

  Session& session_;
  sf::RenderWindow window_;
  ImguiBackend imgui_;
  Ui ui_;
  Keys keys_;
  SidePanel side_panel_;
  TransportBar transport_bar_;
  Canvas canvas_;
  std::optional<Presenter> presenter_;
  sf::Vector2u framed_size_;  ///< Of the window when it does not fill the screen.
  bool full_screen_ = false;
  std::string report_path_;
  std::string written_report_;
};

Window::Window(Session& session, const WindowOptions& options)
    : parts_(std::make_unique<Parts>(session, options)) {}

Window::~Window() = default;

void Window::run(const std::function<bool()>& keep_going) { parts_->run(keep_going); }

void Window::frame(double seconds) { parts_->frame(seconds); }

}  // namespace carom
