#include "tools/event_text.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>

#include "core/audit/contact.hpp"
#include "core/base/prefetch.hpp"
#include "core/history/wording.hpp"
#include "tools/fast_number.hpp"

namespace carom {
namespace {

/// Room for three integers, a kind and nine numbers.
constexpr std::size_t kLongestRow = 80 + 9 * kNumberRoom;

// Each of these writes a cell and the comma after it, and returns the end.
char* put_cell(char* out, std::string_view text) {
  out = std::ranges::copy(text, out).out;
  *out = ',';
  return out + 1;
}

char* put_cell(char* out, std::uint64_t integer) {
  return fmt::format_to(out, FMT_COMPILE("{},"), integer);
}

char* put_real(char* out, double number) { return put_cell(put_number(out, number), ""); }

char* put_row(char* out, const Scene& scene, const ReplayedEvent& event) {
  const Event& stored = event.event;
  out = is_listed(stored.kind()) ? put_cell(out, event.number) : put_cell(out, "");
  out = put_real(out, event.time);
  out = put_cell(out, kind_name(stored.kind()));
  out = put_cell(out, stored.first);
  if (const std::optional<Partner> partner = stored.partner()) {
    out = partner->is_wall() ? put_cell(out, wall_name(partner->wall()))
                             : put_cell(out, partner->body());
  } else {
    out = put_cell(out, "");
  }
  const auto [point, impulse] = contact_of(scene, event);
  for (const double number : {point.x, point.y, impulse.x, impulse.y}) out = put_real(out, number);
  for (std::size_t side = 0; side < 2 && scene.world.rotation; ++side) {
    for (const double spin : {event.spins_before[side], event.spins_after[side]}) {
      out = side == 0 || stored.second() ? put_real(out, spin) : put_cell(out, "");
    }
  }
  out[-1] = '\n';
  return out;
}

}  // namespace

std::string event_header(const Scene& scene) {
  std::string header = "number,time,kind,first,second,x,y,impulse_x,impulse_y";
  if (scene.world.rotation) {
    header += ",first_spin_before,first_spin_after,second_spin_before,second_spin_after";
  }
  return header + '\n';
}

void append_event_rows(std::string& text, const Scene& scene,
                       std::span<const ReplayedEvent> events) {
  std::array<char, kLongestRow> row;
  for (std::size_t k = 0; k < events.size(); ++k) {
    const Event& coming = events[std::min(k + 2, events.size() - 1)].event;
    for (const BodyId body : {coming.first, coming.second().value_or(coming.first)}) {
      prefetch(scene.bodies[body].mass);
      prefetch(scene.bodies[body].shape);
    }
    text.append(row.data(), put_row(row.data(), scene, events[k]) - row.data());
  }
}

}  // namespace carom
