#include "viewer/window/side_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/audit/contact.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/expectations.hpp"
#include "viewer/state/statistics.hpp"
#include "viewer/state/text.hpp"

namespace carom {
namespace {

// In heights of the font.
constexpr float kPanelWidth = 21;
constexpr float kValueColumn = 6;
constexpr float kRowHeight = 1.15F;
constexpr float kAllButPlots = 37.3F;  ///< With a body selected, and only the rows that all have.

constexpr std::size_t kSpeedBins = 32;
constexpr int kPlotPoints = 128;

/// Opens a part of the panel. Returns whether it is unfolded.
bool section(const char* title) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {6, 3});
  const bool open = ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
  ImGui::PopStyleVar();
  return open;
}

void remark(std::string_view text, Color color = colors().faint) {
  ImGui::PushTextWrapPos();
  label(text, color);
  ImGui::PopTextWrapPos();
}

/// A name and a value, which a click copies.
void row(Ui& ui, const char* key, const char* name, const std::string& value) {
  const float em = ImGui::GetFontSize();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::round(em / 8)});
  label(name, colors().faint);
  ImGui::SameLine(std::round(kValueColumn * em) + ImGui::GetStyle().WindowPadding.x);
  push_font(ui.fonts.numbers);
  label(value, colors().text);
  ImGui::PopFont();
  ImGui::PopStyleVar();
  if (ImGui::IsItemClicked()) ImGui::SetClipboardText(value.c_str());
  hint("Click to copy");
  ui.record(key, value);
}

std::string file_name(const Track& track) {
  return std::filesystem::path(track.name()).filename().string();
}

void heading(Session& session, Ui& ui) {
  const Track& track = session.main();
  push_font(ui.fonts.title);
  remark(file_name(track), colors().text);
  ImGui::PopFont();
  if (const Track* other = session.other())
    remark("Outlines: " + file_name(*other), colors().other);

  const std::size_t bodies = track.scene().bodies.size();
  std::string facts = count_text(bodies) + (bodies == 1 ? " body" : " bodies");
  if (ui.frame_rate > 0) facts += fmt::format("  ·  {:.0f} frames/s", ui.frame_rate);
  remark(facts);
  if (const FeedStatus status = track.feed().status(); !status.troubled && !status.note.empty()) {
    remark(status.note);
    ui.record("note", status.note);
  }
  if (session.other() != nullptr && toggle_button("Where they part", false, "Go there  D")) {
    session.go_to_parting();
  }
  if (!track.feed().temporary()) return;
  if (session.other() != nullptr) ImGui::SameLine();
  if (toggle_button("Save the run", false, "Keep it as a trace  S")) save_run(session, ui);
}

void body_chooser(Session& session, Ui& ui) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float buttons = ImGui::CalcTextSize("PreviousNextFollow").x +
                        3 * (2 * style.FramePadding.x + style.ItemSpacing.x);
  const std::string index = session.selected() ? std::to_string(*session.selected()) : "";
  if (const auto typed = field("##body", index, -buttons, ui.fonts.numbers)) {
    select_typed(session, *typed);
  }
  hint("The body's index. Type one and press Enter");
  ui.record("body_field", last_item_area());
  ImGui::SameLine();
  if (!session.selected()) return label("Click one, or type it", colors().faint);
  if (toggle_button("Previous", false, "Its previous collision  B")) session.step_event(true, true);
  ImGui::SameLine();
  if (toggle_button("Next", false, "Its next collision  N")) session.step_event(false, true);
  ImGui::SameLine();
  if (toggle_button("Follow", session.following(), "Keep it in the middle  G")) {
    session.follow(!session.following());
  }
}

void body(Session& session, Ui& ui) {
  body_chooser(session, ui);
  const Track& track = session.main();
  if (!session.selected() || track.states().empty()) return;
  const BodyId id = *session.selected();
  const BodyState& state = track.states()[id];
  if (const auto name = track.scene().names.find(id); name != track.scene().names.end()) {
    row(ui, "name", "name", name->second);
  }
  if (is_absent(state)) return remark(absence_text(track.scene(), id, session.time()));
  row(ui, "x", "x", number_text(state.position.x));
  row(ui, "y", "y", number_text(state.position.y));
  row(ui, "vx", "vx", number_text(state.velocity.x));
  row(ui, "vy", "vy", number_text(state.velocity.y));
  const Body& chosen = track.scene().bodies[id];
  if (turns(track.scene().world, chosen)) {
    const Rotation rotation = track.replay()->rotation(id);
    row(ui, "angle", "angle", number_text(rotation.angle));
    row(ui, "spin", "spin", number_text(rotation.spin));
  }
  row(ui, "mass", "mass",
      chosen.fixed       ? "fixed"
      : chosen.kinematic ? "kinematic"
                         : number_text(chosen.mass));
  if (const Track* other = session.other();
      other != nullptr && id < other->states().size() && !is_absent(other->states()[id])) {
    const Vec2 apart =
        nearest_image(track.scene().world, other->states()[id].position - state.position);
    row(ui, "apart", "apart by", number_text(std::hypot(apart.x, apart.y)));
  }
}

void event(const Session& session, Ui& ui) {
  const Track& track = session.main();
  if (track.replay() == nullptr) return;
  const std::optional<ReplayedEvent>& current = session.event();
  const std::uint64_t number = current ? current->number : track.replay()->listed();
  if (track.feed().chunks().back().progress.listed == 0) return remark("None");
  row(ui, "event", "number",
      count_text(number) + " of " + count_text(track.feed().chunks().back().progress.listed));
  if (!current) return remark(number == 0 ? "None yet" : "Pause to see the last one");
  const EventContact contact = contact_of(track.scene(), *current);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 2});
  remark(event_text(current->event), colors().event);
  ImGui::PopStyleVar();
  row(ui, "event_time", "time", number_text(current->time));
  row(ui, "contact_x", "contact x", number_text(contact.point.x));
  row(ui, "contact_y", "contact y", number_text(contact.point.y));
  row(ui, "impulse_x", "impulse x", number_text(contact.impulse.x));
  row(ui, "impulse_y", "impulse y", number_text(contact.impulse.y));
}

/// The two plots share the height that the longest text of this session would leave.
ImVec2 plot_size(const Session& session) {
  const Scene& scene = session.main().scene();
  const int more_rows = (scene.names.empty() ? 0 : 1) + (scene.world.rotation ? 2 : 0) +
                        (session.other() != nullptr ? 2 : 0);
  const float text = kAllButPlots + kRowHeight * static_cast<float>(more_rows);
  const float em = ImGui::GetFontSize();
  const float room = (ImGui::GetWindowHeight() - text * em) / 2;
  return {ImGui::GetContentRegionAvail().x, std::round(std::clamp(room, 1.5F * em, 4 * em))};
}

/// A caption with one text at each end of a line.
void caption(const std::string& left, const std::string& right) {
  label(left, colors().faint);
  ImGui::SameLine(right_edge() - ImGui::CalcTextSize(right.c_str()).x);
  label(right, colors().faint);
}

/// `history` starts at time 0.
void energy_plot(const Session& session, const std::vector<EnergySample>& history, Ui& ui) {
  // One scale serves the whole plot: that of the sample with the most energy in it.
  double scale = 0;
  for (const EnergySample& sample : history) {
    scale = std::max(scale, sample.totals.scale);
  }
  const double end = history.back().time;
  std::vector<float> changes;
  auto later = history.begin();
  for (int point = 0; point <= kPlotPoints; ++point) {
    const double time = end * point / kPlotPoints;
    while (later->time < time && later + 1 != history.end()) ++later;
    const EnergySample& earlier = later == history.begin() ? *later : *(later - 1);
    const double share =
        later->time > earlier.time ? (time - earlier.time) / (later->time - earlier.time) : 0;
    const double start = history.front().totals.energy;
    const double change =
        std::lerp(earlier.totals.energy - start, later->totals.energy - start, share);
    changes.push_back(scale > 0 ? static_cast<float>(change / scale) : 0);
  }
  const auto [low, high] = std::ranges::minmax(changes);
  const float margin = high > low ? (high - low) / 10 : 1;
  ImGui::Spacing();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 3});
  ImGui::PlotLines("##energy", changes.data(), static_cast<int>(changes.size()), 0, nullptr,
                   low - margin, high + margin, plot_size(session));
  ImGui::PopStyleVar();
  if (const Area plot = last_item_area(); end > 0) {
    const float inset = ImGui::GetStyle().FramePadding.x;
    const auto fraction = static_cast<float>(std::min(session.time() / end, 1.0));
    const float x = std::round(plot.corner.x + inset + (plot.size.x - 2 * inset) * fraction);
    ImGui::GetWindowDrawList()->AddRectFilled(
        {x, plot.corner.y}, {x + 1, plot.corner.y + plot.size.y}, ink(colors().faint));
  }
  caption("over the run", fmt::format("{:.2g} to {:.2g}", low, high));
  ui.record("energy_samples", std::to_string(history.size()));
}

void speeds(const Session& session) {
  const Track& track = session.main();
  const double top = session.top_speed();
  const std::vector<float> counts = speed_histogram(track.scene(), track.states(), top, kSpeedBins);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 3});
  ImGui::PlotHistogram("##speeds", counts.data(), static_cast<int>(counts.size()), 0, nullptr, 0,
                       std::max(std::ranges::max(counts), 1.0F), plot_size(session));
  ImGui::PopStyleVar();
  if (session.look().color_by_speed) {  // The axis doubles as the key to the colours.
    const Area plot = last_item_area();
    const ImVec2 inset = ImGui::GetStyle().FramePadding;
    const float step = (plot.size.x - 2 * inset.x) / kSpeedBins;
    const float bottom = plot.corner.y + plot.size.y;
    for (std::size_t bin = 0; bin < kSpeedBins; ++bin) {
      const float left = plot.corner.x + inset.x + static_cast<float>(bin) * step;
      ImGui::GetWindowDrawList()->AddRectFilled(
          {left, bottom - inset.y + 1}, {left + step, bottom},
          ink(colors().speed_color((static_cast<double>(bin) + 0.5) / kSpeedBins)));
    }
  }
  caption("0", fmt::format("{:.4g} m/s and above", top));
}

}  // namespace

float SidePanel::width() { return std::round(kPanelWidth * ImGui::GetFontSize()); }

void SidePanel::draw(Session& session, Ui& ui, const Area& area) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                      {ImGui::GetStyle().ItemSpacing.x, std::round(ImGui::GetFontSize() / 4)});
  begin_area("side panel", area);
  heading(session, ui);
  if (section("Body")) body(session, ui);
  if (section("Event")) event(session, ui);
  if (section("Energy and momentum")) totals(session, ui);
  if (section("Speeds")) speeds(session);
  ui.record("panel_overflow", number_text(ImGui::GetScrollMaxY()));
  ImGui::End();
  ImGui::PopStyleVar();
}

void SidePanel::totals(Session& session, Ui& ui) {
  const Track& track = session.main();
  if (!energy_ && energy_problem_.empty()) {
    try {
      energy_.emplace(track.feed().duplicate());
      const Scene& scene = track.scene();
      conserves_ = !is_dissipative(scene) && !is_driven(scene);
    } catch (const std::runtime_error& error) {
      energy_problem_ = error.what();
    }
  }
  if (!energy_) return remark(energy_problem_, colors().other);
  const std::optional<EnergySample> now = energy_->now(track, session.time());
  const std::vector<EnergySample> history = energy_->history();
  if (!now || history.empty()) return remark(track.replay() != nullptr ? "Summing..." : "");

  // Sums that are still those of an earlier frame are marked as approximate.
  const bool exact = now->time == session.time();
  const char* mark = exact ? "" : "~ ";
  const Totals& sums = now->totals;
  row(ui, "energy", "energy",
      exact ? number_text(sums.energy) : fmt::format("~ {:.6g}", sums.energy));
  row(ui, "momentum", "momentum",
      fmt::format("{}{:.3g}, {:.3g}", mark, sums.momentum.x, sums.momentum.y));

  row(ui, "drift", conserves_ ? "drift" : "change",
      fmt::format("{}{:.3g}", mark, energy_change(history.front().totals, sums)));
  energy_plot(session, history, ui);
}

}  // namespace carom
