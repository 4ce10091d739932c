#include "viewer/window/transport_bar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/numbers/number_text.hpp"
#include "viewer/state/statistics.hpp"
#include "viewer/state/text.hpp"
#include "viewer/window/show_menu.hpp"

namespace carom {
namespace {

// In heights of the font.
constexpr float kTimelineHeight = 2.4F;
constexpr float kButtonWidth = 2.1F;
constexpr float kTimeWidth = 13.5F;
constexpr float kSpeedWidth = 4.8F;
constexpr float kOneRowWidth = 61;

// In pixels.
constexpr float kBarWidth = 3;
constexpr float kGrabWidth = 3;
constexpr float kSliderInset = 2 + kGrabWidth / 2;  // ImGui keeps a grab 2 pixels from the edge.

enum class Icon : std::uint8_t { play, pause, frame, event };

/// An ImGui button with a sign in place of a label, since fonts may lack these signs.
/// `direction` is 1 or -1.
bool icon_button(const char* tooltip, Icon icon, float direction, bool lit = false) {
  const float em = ImGui::GetFontSize();
  ImGui::PushID(tooltip);
  ImGui::PushStyleColor(ImGuiCol_Button,
                        tint(mix(colors().button, colors().accent, lit ? 0.4F : 0)));
  const bool pressed = ImGui::Button("", {std::round(kButtonWidth * em), 0});
  ImGui::PopStyleColor();
  ImGui::PopID();
  hint(tooltip);

  const Area area = last_item_area();
  const auto at = [&](float x, float y) {
    return ImVec2{std::round(area.corner.x + area.size.x / 2 + x * direction * em),
                  std::round(area.corner.y + area.size.y / 2 + y * em)};
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 color = ink(colors().text);
  // Antialiasing wants the corners clockwise.
  const auto triangle = [&](float left, float right, float half) {
    list.AddTriangleFilled(at(left, -half * direction), at(right, 0), at(left, half * direction),
                           color);
  };
  if (icon == Icon::play) {
    triangle(-0.28F, 0.42F, 0.4F);
  } else if (icon == Icon::pause) {
    list.AddRectFilled(at(-0.3F, -0.36F), at(-0.08F, 0.36F), color);
    list.AddRectFilled(at(0.08F, -0.36F), at(0.3F, 0.36F), color);
  } else if (icon == Icon::frame) {
    list.AddRectFilled(at(-0.36F, -0.3F), at(-0.22F, 0.3F), color);
    triangle(-0.08F, 0.42F, 0.3F);
  } else {
    triangle(-0.5F, 0, 0.3F);
    list.AddCircleFilled(at(0.28F, 0), 0.2F * em, ink(colors().event));
  }
  ImGui::SameLine(0, em / 4);
  return pressed;
}

void play_button(Playback& playback, bool reverse, const char* tooltip) {
  const bool on = playback.playing() && playback.reverse() == reverse;
  if (!icon_button(tooltip, on ? Icon::pause : Icon::play, reverse ? -1 : 1, on)) return;
  if (on) {
    playback.pause();
  } else {
    playback.play(reverse);
  }
}

void buttons(Session& session) {
  Playback& playback = session.playback();
  if (icon_button("Previous event  [", Icon::event, -1)) session.step_event(true);
  if (icon_button("One frame back  ,", Icon::frame, -1)) playback.step(-1);
  play_button(playback, true, "Play backwards  R");
  play_button(playback, false, "Play or pause  P");
  if (icon_button("One frame on  .", Icon::frame, 1)) playback.step(1);
  if (icon_button("Next event  ]", Icon::event, 1)) session.step_event(false);
  if (toggle_button("Loop", playback.loop(), "Start over at the end  L")) {
    playback.set_loop(!playback.loop());
  }
}

/// These stand at the right end of their row. Those that would not fit are left out.
void view_buttons(Session& session, Ui& ui) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float right = right_edge();
  const float room = ImGui::GetWindowPos().x + right - ImGui::GetItemRectMax().x;
  // Places a button that, with those after it, has these labels. Returns whether there is room.
  const auto place = [&](const char* labels, float count) {
    const float width =
        ImGui::CalcTextSize(labels).x + count * (2 * style.FramePadding.x + style.ItemSpacing.x);
    if (width <= room) ImGui::SameLine(right - width + style.ItemSpacing.x);
    return width <= room;
  };
  if (place("FitShowInfo?", 4) && toggle_button("Fit", false, "Show the whole world  F")) {
    session.fit_all();
  }
  if (place("ShowInfo?", 3)) draw_show_menu(session, ui);
  if (place("Info?", 2) && toggle_button("Info", ui.panel_shown, "The side panel  I")) {
    ui.panel_wanted = !ui.panel_shown;
  }
  if (place("?", 1) && toggle_button("?", ui.help_shown, "The keys  ?"))
    ui.help_shown = !ui.help_shown;
}

void time_field(Session& session, Ui& ui, float width) {
  ImGui::AlignTextToFramePadding();
  label("t", colors().faint);
  ImGui::SameLine();
  if (std::exchange(ui.focus_time, false)) focus_next_item();
  // A running clock shows only the digits that can be read.
  const Playback& playback = session.playback();
  const std::string shown = playback.playing() ? running_time_text(session.time(), playback.speed())
                                               : number_text(session.time());
  const std::optional<std::string> typed = field("##time", shown, width, ui.fonts.numbers);
  if (ImGui::IsItemActivated()) session.playback().pause();
  hint("The time in seconds. Type one and press Enter  T");
  ui.record("time", shown);
  ui.record("time_field", last_item_area());
  if (!typed) return;

  const std::optional<double> time = typed_number(*typed);
  if (!time || *time < 0)
    return session.tell("Found \"" + *typed + "\", expected a time of 0 or more");
  session.playback().seek(*time);
  if (session.playback().wanted_time() != *time) {
    session.tell("The run ends at t = " + number_text(playback.span().end));
  }
}

void speed_field(Session& session, Ui& ui) {
  const float em = ImGui::GetFontSize();
  Playback& playback = session.playback();
  ImGui::SameLine(0, em);
  label("Speed", colors().faint);
  ImGui::SameLine();
  if (toggle_button("-", false, "Slower  -")) playback.shift_speed(-1);
  ImGui::SameLine(0, em / 8);
  const std::string shown = fmt::format("{:.4g}", playback.speed());
  const auto typed = field("##speed", shown, kSpeedWidth * em, ui.fonts.numbers);
  hint("Simulated seconds a second, from 1e-6 to 1e9");
  ui.record("speed", shown);
  ImGui::SameLine(0, em / 8);
  if (toggle_button("+", false, "Faster  +")) playback.shift_speed(1);
  if (!typed) return;

  const std::optional<double> speed = typed_number(*typed);
  if (speed && *speed >= Playback::kSlowest && *speed <= Playback::kFastest) {
    playback.set_speed(*speed);
  } else {
    session.tell("Found \"" + *typed + "\", expected a speed from 1e-6 to 1e9");
  }
}

/// A notch in the top of `track` for each query, or for the first of those that share a pixel.
void draw_queries(const Session& session, Ui& ui, const Area& track) {
  const double end = session.timeline_end();
  if (!(end > 0)) return;
  const float half = std::round(ImGui::GetFontSize() / 3.5F);
  std::string times;
  for (auto later = session.queries().from(0); !later.empty() && later[0].query.time <= end;) {
    const double time = later[0].query.time;
    const float x = std::round(track.corner.x + static_cast<float>(time / end) * track.size.x);
    const float top = track.corner.y - half;
    ImGui::GetWindowDrawList()->AddTriangleFilled({x - half, top}, {x + half, top},
                                                  {x, top + 2 * half}, ink(colors().go));
    times += number_text(time) + ' ';
    later = session.queries().from(std::nextafter(time + end / track.size.x, kInfinity));
  }
  ui.record("queries", times);
}

/// The time that the mouse points at, or the query that it is close to.
std::string pointed_text(const Session& session, double time, double reach) {
  const std::span<const QueryMark> near = session.queries().from(time - reach);
  if (near.empty() || near[0].query.time > time + reach) return duration_text(time);
  return fmt::format("Query {}: body {} at t = {}   J K", near[0].number, near[0].query.body,
                     number_text(near[0].query.time));
}

}  // namespace

bool TransportBar::fits_one_row(float width) {
  return width >= kOneRowWidth * ImGui::GetFontSize();
}

float TransportBar::height(float width) {
  const float rows = fits_one_row(width) ? 1 : 2;
  return std::round(kTimelineHeight * ImGui::GetFontSize()) +
         2 * ImGui::GetStyle().WindowPadding.y + rows * ImGui::GetFrameHeightWithSpacing();
}

void TransportBar::draw(Session& session, Ui& ui, const Area& area) {
  const float em = ImGui::GetFontSize();
  begin_area("transport", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  timeline(session, ui);
  buttons(session);
  if (fits_one_row(area.size.x)) {
    ImGui::SameLine(0, em);
    time_field(session, ui, kTimeWidth * em);
    speed_field(session, ui);
    view_buttons(session, ui);
  } else {
    view_buttons(session, ui);
    const float spare = ImGui::GetContentRegionAvail().x - (kSpeedWidth + 10) * em;
    time_field(session, ui, std::max(spare, kSpeedWidth * em));
    speed_field(session, ui);
  }
  ImGui::End();
}

void TransportBar::timeline(Session& session, Ui& ui) {
  const float em = ImGui::GetFontSize();
  const float height = std::round(kTimelineHeight * em);
  const Area frame{ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, height}};
  const Area track{{frame.corner.x + kSliderInset, frame.corner.y},
                   {frame.size.x - 2 * kSliderInset, height}};
  const double end = session.timeline_end();
  const auto x_of = [&](double time) {
    return track.corner.x + (end > 0 ? static_cast<float>(time / end) * track.size.x : 0);
  };
  const float top = frame.corner.y;
  const float right = frame.corner.x + frame.size.x;

  // What has not been simulated yet has only an outline.
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRect(frame.corner, {right, top + height}, ink(colors().button), 4);
  list.AddRectFilled({frame.corner.x + 1, top + 1},
                     {x_of(session.playback().span().end) + kSliderInset - 1, top + height - 1},
                     ink(colors().well), 3);
  draw_density(session, track);
  draw_queries(session, ui, track);
  for (const PartingPoint& point : session.parting_points()) {
    const float x = std::round(x_of(point.time));
    list.AddRectFilled({x - 1, top}, {x + 1, top + height}, ink(colors().other));
  }
  std::string end_text = duration_text(end);
  if (const std::size_t later = session.queries().from(std::nextafter(end, kInfinity)).size()) {
    end_text +=
        fmt::format("  ·  {} {} later", count_text(later), later == 1 ? "query" : "queries");
  }
  list.AddText({right - ImGui::CalcTextSize(end_text.c_str()).x - em / 2, top + 2},
               ink(colors().faint), end_text.c_str());

  for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive}) {
    ImGui::PushStyleColor(part, 0U);
  }
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, tint(colors().text));
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, tint(colors().text));
  ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, kGrabWidth);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, (height - em) / 2});
  ImGui::SetNextItemWidth(frame.size.x);
  auto fraction = static_cast<float>(end > 0 ? session.time() / end : 0);
  ImGui::SliderFloat("##timeline", &fraction, 0, 1, "",
                     ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor(5);

  const double pointed =
      std::clamp((ImGui::GetIO().MousePos.x - track.corner.x) / track.size.x, 0.0F, 1.0F) * end;
  session.hold_timeline(ImGui::IsItemActive());
  if (ImGui::IsItemActive())
    session.playback().seek(std::min(pointed, session.playback().span().end));
  hint(pointed_text(session, pointed, end * em / (3 * track.size.x)).c_str());
  ui.record("timeline", track);
  ui.record("end", number_text(end));
}

void TransportBar::draw_density(const Session& session, const Area& area) {
  const Feed& feed = session.main().feed();
  const auto bins = static_cast<std::size_t>(std::max(area.size.x / kBarWidth, 1.0F));
  const std::uint64_t events = feed.chunks().empty() ? 0 : feed.chunks().back().progress.listed;
  const double end = session.timeline_end();
  if (density_.size() != bins || density_events_ != events || density_end_ != end) {
    density_ = event_density(feed, end, bins);
    density_events_ = events;
    density_end_ = end;
  }

  // Heights go by the square root, so that one event shows beside a burst of hundreds.
  const float most = std::ranges::max(density_);
  const float bottom = area.corner.y + area.size.y - 2;
  const float tallest = area.size.y - ImGui::GetFontSize() - 4;
  const auto edge = [&](std::size_t bin) {
    return std::round(area.corner.x +
                      area.size.x * static_cast<float>(bin) / static_cast<float>(bins));
  };
  for (std::size_t bin = 0; bin < bins; ++bin) {
    if (!(density_[bin] > 0)) continue;
    const bool past = static_cast<double>(bin) * end <= session.time() * static_cast<double>(bins);
    const float height = std::max(std::round(tallest * std::sqrt(density_[bin] / most)), 2.0F);
    ImGui::GetWindowDrawList()->AddRectFilled(
        {edge(bin), bottom - height}, {edge(bin + 1), bottom},
        ink(mix(colors().well, colors().accent, past ? 0.75F : 0.33F)));
  }
}

}  // namespace carom
