#pragma once

#include <span>
#include <vector>

#include "core/scene/scene.hpp"
#include "format/trace/columns.hpp"

namespace carom {

inline void write_inputs(capnp::List<wire::Scene::Input>::Builder list,
                         std::span<const Input> inputs) {
  for (unsigned index = 0; index < list.size(); ++index) {
    const Input& input = inputs[index];
    auto target = list[index];
    target.setTime(input.time);
    target.setBody(input.body);
    target.setKind(static_cast<std::uint8_t>(input.kind));
    target.setRun(static_cast<std::int8_t>(input.run));
    const Vec2 vector = input.kind == InputKind::velocity ? input.velocity : input.kick;
    target.setKickX(vector.x);
    target.setKickY(vector.y);
  }
}

[[nodiscard]] inline std::vector<Input> read_inputs(capnp::List<wire::Scene::Input>::Reader list) {
  std::vector<Input> inputs;
  for (const auto source : list) {
    Input& input = inputs.emplace_back(
        Input{.time = source.getTime(),
              .body = BodyId(source.getBody()),
              .kind = read_enum(source.getKind(), InputKind::remove, "for a kind of input"),
              .run = source.getRun()});
    (input.kind == InputKind::velocity ? input.velocity : input.kick) =
        Vec2{source.getKickX(), source.getKickY()};
  }
  return inputs;
}

}  // namespace carom
