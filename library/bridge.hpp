// Between the engine's types and the public ones. Include it last, because the public header adds a
// second Scene, World and Event to namespace carom. In carom::api the plain names are the public
// ones, and `carom::Scene` is the engine's.
#pragma once

#include "core/base/errors.hpp"
#include "core/history/replay.hpp"
#include "core/measure/measure.hpp"
#include "format/scene/scene_file.hpp"

// After the engine's.
#include "carom/carom.hpp"

namespace carom::api {

struct Scene::Data : LoadedScene {};

template <class Call>
auto with_public_errors(Call call) {
  try {
    return call();
  } catch (const InputError& error) {
    throw Error(Error::Kind::input, error.what());
  } catch (const DamageError& error) {
    throw Error(Error::Kind::damage, error.what());
  } catch (const IoError& error) {
    throw Error(Error::Kind::io, error.what());
  }
}

[[nodiscard]] inline Vector to_public(Vec2 vector) { return {vector.x, vector.y}; }

[[nodiscard]] inline State to_public(const BodyState& state) {
  return {to_public(state.position), to_public(state.velocity)};
}

[[nodiscard]] Event to_public(const carom::Scene& scene, const ReplayedEvent& replayed);
[[nodiscard]] Scene::Body to_public(const carom::Scene& scene, BodyId id);

/// -0 becomes 0, as in a scene file.
[[nodiscard]] inline double to_engine(double number) { return number + 0.0; }
[[nodiscard]] inline Vec2 to_engine(Vector vector) {
  return {to_engine(vector.x), to_engine(vector.y)};
}

/// Whether it is valid is for `find_violation` to say.
[[nodiscard]] carom::Body to_engine(const Scene::Body& body, const carom::World& world);

/// Throws unless it is unset or above 0.
[[nodiscard]] MaxWork checked_max_work(std::optional<double> max_work);

/// Calls this thread's `ProgressHook`, if it has one.
void tell_progress(double fraction);

[[nodiscard]] MeasureRequest to_engine(std::string_view what, const Measurement::Options& options);
[[nodiscard]] Measurement to_public(Measured measured);

/// Throws unless the scene has such a body.
[[nodiscard]] BodyId checked_id(const carom::Scene& scene, std::size_t body);

}  // namespace carom::api
