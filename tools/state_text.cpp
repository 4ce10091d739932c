#include "tools/state_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "core/numbers/number_text.hpp"
#include "format/text/number.hpp"

namespace carom {
namespace {

/// Appends `numbers`, and then how the body turns if the world has rotation.
void append_row(std::string& text, char separator, std::initializer_list<double> numbers,
                const World& world, Rotation rotation) {
  const auto append = [&](double number) {
    append_number(text, number);
    text += separator;
  };
  for (const double number : numbers) append(number);
  if (world.rotation) {
    append(rotation.angle);
    append(rotation.spin);
  }
  text.back() = '\n';
}

}  // namespace

std::string csv_header(const Scene& scene) {
  return fmt::format("time,body,x,y,vx,vy,radius,mass{}\n",
                     scene.world.rotation ? ",angle,spin" : "");
}

void append_csv_frame(std::string& text, const Scene& scene, const Replay& replay,
                      const Windings& windings) {
  for (BodyId id = 0; id < scene.bodies.size(); ++id) {
    if (!replay.is_present(id)) continue;
    const auto [position, velocity] = windings.unwrapped(id, replay.state(id));
    const Body& body = scene.bodies[id];
    append_row(text, ',',
               {replay.time(), static_cast<double>(id), position.x, position.y, velocity.x,
                velocity.y, body.radius, body.mass},
               scene.world, replay.rotation(id));
  }
}

void append_xyz_frame(std::string& text, const Scene& scene, const Replay& replay,
                      const Windings& windings) {
  const World& world = scene.world;
  std::size_t present = 0;
  for (BodyId id = 0; id < scene.bodies.size(); ++id) present += replay.is_present(id) ? 1 : 0;
  // ASE takes velocities from `momenta` and `masses`; `velo` has them without the division.
  text += fmt::format(
      "{}\nLattice=\"{} 0 0 0 {} 0 0 0 {}\" "
      "Properties=species:S:1:pos:R:3:velo:R:3:momenta:R:3:masses:R:1:radius:R:1{} "
      "Time={} pbc=\"{} F\"\n",
      present, number_text(world.size.x), number_text(world.size.y),
      number_text(std::min(world.size.x, world.size.y) / 100),
      world.rotation ? ":angle:R:1:spin:R:1" : "", number_text(replay.time()),
      world.boundary == Boundary::wrap ? "T T" : "F F");
  for (BodyId id = 0; id < scene.bodies.size(); ++id) {
    if (!replay.is_present(id)) continue;
    const auto [position, velocity] = windings.unwrapped(id, replay.state(id));
    const Body& body = scene.bodies[id];
    const Vec2 momentum = body.mass * velocity;
    text += "X ";
    append_row(text, ' ',
               {position.x, position.y, 0, velocity.x, velocity.y, 0, momentum.x, momentum.y, 0,
                body.mass, body.radius},
               world, replay.rotation(id));
  }
}

double frame_time(double from, double step, std::uint64_t index) {
  if (index == 0) return from;
  const double time = from + static_cast<double>(index) * step;
  return read_number(fmt::format("{:.15g}", time)).value_or(time);
}

}  // namespace carom
