// The scene readers. What they accept must be valid, and must come back the same from its TOML.

#include <cstdlib>
#include <optional>

#include "core/base/errors.hpp"
#include "core/scene/check_scene.hpp"
#include "format/scene/scene_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace carom;
  Scene scene;
  try {
    scene = parse_scene({reinterpret_cast<const char*>(data), size}, "fuzz").scene;
  } catch (const InputError&) {
    return 0;
  }
  check_scene(scene);
  const std::string toml = scene_to_toml(scene);
  if (scene_to_toml(parse_scene(toml, "again.toml").scene) != toml) std::abort();
  return 0;
}
