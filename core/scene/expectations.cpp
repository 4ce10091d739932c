#include "core/scene/expectations.hpp"

#include <algorithm>

#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// The time at which a body will join the world, if that is after `time`.
std::optional<double> coming_at(const Scene& scene, BodyId body, double time) {
  if (!scene.bodies[body].late) return std::nullopt;
  const auto later = std::ranges::upper_bound(scene.inputs, time, {}, &Input::time);
  const auto add = std::find_if(later, scene.inputs.end(), [body](const Input& input) {
    return input.body == body && input.kind == InputKind::add;
  });
  return add == scene.inputs.end() ? std::nullopt : std::optional(add->time);
}

std::string body_text(const Scene& scene, BodyId body) {
  const auto name = scene.names.find(body);
  return "body " + std::to_string(body) +
         (name == scene.names.end() ? "" : " (" + name->second + ")");
}

std::string list_text(std::initializer_list<double> numbers) {
  std::string text;
  for (const double number : numbers)
    text.append(text.empty() ? "[" : ", ").append(number_text(number));
  return text + "]";
}

}  // namespace

std::string absence_text(const Scene& scene, BodyId body, double time) {
  const std::optional<double> coming = coming_at(scene, body, time);
  return body_text(scene, body) + " is not in the world at t=" + number_text(time) +
         (coming ? ": it appears at t=" + number_text(*coming) : ": it has vanished");
}

std::optional<std::string> expectation_fault(const Scene& scene, std::size_t index,
                                             std::optional<Vec2> centre) {
  const auto& [time, body, inside, gone] = scene.expectations[index];
  std::string expected = gone ? "gone" : "in the world";
  bool holds = gone ? !centre && !coming_at(scene, body, time) : centre.has_value();
  if (inside) {
    const auto [low, high] = *inside;
    expected = "inside " + list_text({low.x, low.y, high.x, high.y});
    holds = centre && centre->x >= low.x && centre->x <= high.x && centre->y >= low.y &&
            centre->y <= high.y;
  }
  if (holds) return std::nullopt;
  const std::string found = centre ? body_text(scene, body) + " is at " +
                                         list_text({centre->x, centre->y}) +
                                         " at t=" + number_text(time)
                                   : absence_text(scene, body, time);
  return "expectation " + std::to_string(index + 1) + " fails: " + found + ", expected it " +
         expected;
}

}  // namespace carom
