#include "tools/grading/key.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <filesystem>
#include <utility>

#include "core/base/errors.hpp"
#include "core/engine/simulator.hpp"
#include "format/scene/scene_file.hpp"
#include "format/scene/source.hpp"
#include "tools/json.hpp"
#include "tools/replace_file.hpp"

namespace carom {
namespace {

/// The first member of a key. Its value is raised when references are made or stored differently.
constexpr const char* kMark = "carom_key";
constexpr int kKeyVersion = 1;

std::string hash_of(const std::string& text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

Json json_of(const std::optional<BodyState>& state) {
  if (!state) return {};
  return {state->position.x, state->position.y, state->velocity.x, state->velocity.y};
}

std::optional<BodyState> state_from(const Json& json) {
  if (json.is_null()) return {};
  const auto [x, y, vx, vy] = json.get<std::array<double, 4>>();
  return BodyState{{x, y}, {vx, vy}};
}

double error_from(const Json& json) { return json.is_null() ? kInfinity : json.get<double>(); }

Json json_of(const Reference& reference) {
  Json answers = Json::array();
  for (const ReferenceAnswer& answer : reference.answers) {
    answers.push_back({{"exists", answer.exists},
                       {"state", json_of(answer.state)},
                       {"typical_speed", answer.typical_speed},
                       {"uncertainty", answer.uncertainty},
                       {"allowance", answer.allowance},
                       {"digits", answer.digits},
                       {"doubt", answer.doubt},
                       {"collision", answer.collision},
                       {"standard", json_of(answer.standard)},
                       {"without_gravity", json_of(answer.without_gravity)}});
  }
  return {{"tolerance", or_null(reference.tolerance)}, {"answers", answers}};
}

Reference reference_from(const Json& json) {
  Reference reference;
  if (const Json& tolerance = json.at("tolerance"); !tolerance.is_null()) {
    reference.tolerance = tolerance.get<double>();
  }
  for (const Json& answer : json.at("answers")) {
    reference.answers.push_back({.exists = answer.at("exists"),
                                 .state = state_from(answer.at("state")),
                                 .typical_speed = answer.at("typical_speed"),
                                 .uncertainty = error_from(answer.at("uncertainty")),
                                 .allowance = error_from(answer.at("allowance")),
                                 .digits = answer.at("digits"),
                                 .doubt = answer.at("doubt"),
                                 .collision = answer.at("collision"),
                                 .standard = state_from(answer.at("standard")),
                                 .without_gravity = state_from(answer.at("without_gravity"))});
  }
  return reference;
}

}  // namespace

KeyFile::KeyFile(std::string path, const Scene& scene, const ReferenceOptions& options)
    : path_(std::move(path)),
      fingerprint_(hash_of(fmt::format("{} {} {} {}\n{}", kKeyVersion, kEngineVersion,
                                       options.within, options.budget, scene_to_toml(scene)))) {}

bool KeyFile::exists() const {
  std::error_code unknown;
  return std::filesystem::exists(path_, unknown) &&
         !(std::filesystem::is_regular_file(path_, unknown) &&
           std::filesystem::is_empty(path_, unknown));
}

std::optional<Reference> KeyFile::load() const {
  if (!exists()) return {};
  const std::string text = std::filesystem::is_regular_file(path_) ? read_bytes(path_) : "";
  constexpr std::size_t kOpening = 32;
  if (text.substr(0, kOpening).find(fmt::format("\"{}\"", kMark)) == std::string::npos) {
    throw InputError(path_ + ": found a file that is no key, expected a key or a new name for one");
  }
  try {
    const Json key = Json::parse(text);
    const Json& reference = key.at("reference");
    if (key.at("checksum") != hash_of(fingerprint_ + reference.dump())) return {};
    return reference_from(reference);
  } catch (const Json::exception&) {
    return {};
  }
}

void KeyFile::store(const Reference& reference) const {
  const Json json = json_of(reference);
  replace_file(path_,
               json_text({{kMark, kKeyVersion},
                          {"checksum", hash_of(fingerprint_ + json.dump())},
                          {"reference", json}}),
               std::to_string(getpid()));
}

}  // namespace carom
