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
    target.setKickX(input.kick.x);
    target.setKickY(input.kick.y);
  }
}

[[nodiscard]] inline std::vector<Input> read_inputs(capnp::List<wire::Scene::Input>::Reader list) {
  std::vector<Input> inputs;
  for (const auto input : list) {
    inputs.push_back({.time = input.getTime(),
                      .body = BodyId(input.getBody()),
                      .kind = read_enum(input.getKind(), InputKind::jump, "for a kind of input"),
                      .kick = {input.getKickX(), input.getKickY()},
                      .run = input.getRun()});
  }
  return inputs;
}

}  // namespace carom
