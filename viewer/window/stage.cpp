#include "viewer/window/stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/numbers/number_text.hpp"
#include "viewer/state/text.hpp"

namespace carom {
namespace {

constexpr double kZoomOfNotch = 1.25;
constexpr std::size_t kMostNames = 40;

Vec2 to_vec(ImVec2 point) { return {point.x, point.y}; }

void use_mouse(Session& session, const Area& area) {
  ImGui::SetCursorScreenPos(area.corner);
  ImGui::InvisibleButton("scene", area.size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  const ImGuiIO& io = ImGui::GetIO();
  Camera& camera = session.camera();
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    camera.zoom(std::pow(kZoomOfNotch, io.MouseWheel),
                session.following() ? camera.viewport() / 2 : to_vec(io.MousePos));
  }

  const bool kicks = session.game() != nullptr && session.game()->player().kick != Vec2{};
  if (Game* game = session.live_game(); game != nullptr && kicks && ImGui::IsItemClicked()) {
    game->click(session.main().states()[game->player().body].velocity);
  }
  for (ImGuiMouseButton button = kicks ? 1 : 0; button <= ImGuiMouseButton_Middle; ++button) {
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(button)) {
      session.follow(false);
      camera.pan(to_vec(io.MouseDelta));
      break;
    }
    const bool still =
        io.MouseDragMaxDistanceSqr[button] < io.MouseDragThreshold * io.MouseDragThreshold;
    if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(button) && still) {
      session.pick(to_vec(io.MousePos));
    }
  }
}

/// Text on a plate, with its top left corner at `corner`. Returns the plate's height.
float plate(ImVec2 corner, const std::string& text, Color color, float widest) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float wrap = std::max(widest - 2 * padding.x, 1.0F);
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + size.x + 2 * padding.x, corner.y + size.y + 2 * padding.y},
                     ink(colors().panel, 0.92F), 4);
  list.AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, ink(color), text.c_str(),
               nullptr, wrap);
  return size.y + 2 * padding.y;
}

/// Names stand above the bodies that move. One that would cover another is left out.
void draw_names(const Session& session) {
  const Track& track = session.main();
  if (!session.look().names || track.states().empty()) return;
  std::vector<Rectangle> taken;
  for (const auto& [id, name] : track.scene().names) {
    const Body& body = track.scene().bodies[id];
    if (body.fixed || is_absent(track.states()[id])) continue;
    const Vec2 size = to_vec(ImGui::CalcTextSize(name.c_str()));
    const Vec2 top =
        session.camera().to_pixel(track.states()[id].position + Vec2{0, half_extent(body).y});
    if (!(max_norm(top) < 1e5)) continue;
    const Vec2 low{std::round(top.x - size.x / 2), std::round(top.y - size.y - 7)};
    const Rectangle place{low, low + size};
    const auto overlaps = [&](const Rectangle& other) { return place.overlaps(other); };
    if (std::ranges::any_of(taken, overlaps)) continue;
    ImGui::GetWindowDrawList()->AddText({static_cast<float>(low.x), static_cast<float>(low.y)},
                                        ink(colors().text, 0.8F), name.c_str());
    taken.push_back(place);
    if (taken.size() == kMostNames) return;
  }
}

void draw_scale_bar(const Camera& camera, const Area& area) {
  const float em = ImGui::GetFontSize();
  const double metres = round_number_below(6 * em / camera.scale());
  const auto pixels = static_cast<float>(std::round(metres * camera.scale()));
  const std::string text = length_text(metres);
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  const float left = std::round(em);
  const float middle = std::round(area.size.y - 1.3F * em);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({left - em / 2, middle - 0.7F * em},
                     {left + pixels + size.x + em, middle + 0.7F * em},
                     ink(colors().backdrop, 0.8F), 4);
  list.AddRectFilled({left, middle - 1}, {left + pixels, middle + 1}, ink(colors().faint));
  list.AddText({left + pixels + em / 2, middle - size.y / 2}, ink(colors().faint), text.c_str());
}

std::string controls_text(const Player& player) {
  std::string text;
  if (player.kick != Vec2{}) {
    text += player.window ? "Click while the ring is green to kick. " : "Click to kick. ";
  }
  if (player.run_speed != 0) text += "Arrows run. ";
  if (player.jump_speed != 0) text += "Space jumps. ";
  return text + "P pauses.";
}

/// The plates in the top left corner, one below the other.
void draw_notices(Session& session, Ui& ui, const Area& area) {
  const float margin = std::round(ImGui::GetFontSize() / 2);
  float top = margin;
  const auto say = [&](const char* key, const std::string& text, Color color) {
    if (text.empty()) return;
    top += plate({margin, top}, text, color, area.size.x - 2 * margin) + margin / 2;
    ui.record(key, text);
  };

  if (const Game* game = session.game()) {
    if (game->player().kick != Vec2{}) {
      push_font(ui.fonts.title);
      say("score", fmt::format("Kicks {}   Missed {}", game->kicks(), game->misses()),
          colors().text);
      ImGui::PopFont();
    }
    ui.record("inputs", std::to_string(game->inputs()));
    if (game->over()) {
      say("game", "The game is over. Drag the timeline to watch it again.", colors().text);
    } else if (session.live_game() == nullptr) {
      say("game", "This is a replay. Press End to go on playing.", colors().text);
    } else if (!session.playback().playing()) {
      say("game", "Paused. Press P to go on.", colors().text);
    } else if (game->inputs() + game->misses() == 0) {
      say("game", controls_text(game->player()), colors().faint);
    }
  }
  for (const Track* track : {&session.main(), session.other()}) {
    if (track == nullptr) continue;
    const FeedStatus status = track->feed().status();
    if (status.troubled) say("trouble", status.note, colors().other);
    if (track->gap() != status.note) say("gap", track->gap(), colors().other);
  }
  const Playback& playback = session.playback();
  if (playback.wanted_time() > playback.time()) {
    say("waiting", "On the way to t = " + number_text(playback.wanted_time()), colors().text);
  }
  say("message", session.message(), colors().text);
  if (session.busy()) say("busy", "Working...", colors().faint);
}

}  // namespace

void draw_stage(Session& session, Ui& ui, const Area& area) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_area("stage", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  use_mouse(session, area);
  draw_names(session);
  draw_scale_bar(session.camera(), area);
  draw_notices(session, ui, area);
  ImGui::End();

  const Camera& camera = session.camera();
  ui.record("stage", area);
  ui.record("framing", session.following()       ? "follow"
                       : session.keeps_in_view() ? "bodies"
                                                 : "still");
  if (session.selected()) ui.record("body", std::to_string(*session.selected()));
  ui.record("camera", number_text(camera.centre().x) + ' ' + number_text(camera.centre().y) + ' ' +
                          number_text(camera.scale()));
}

}  // namespace carom
