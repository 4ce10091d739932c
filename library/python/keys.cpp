#include "library/python/keys.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <tuple>
#include <type_traits>

namespace carom::python {
namespace {

namespace py = pybind11;

using Boundary = Scene::Settings::Boundary;
using Player = Scene::Settings::Player;
using Shape = Scene::Body::Shape;

constexpr std::array<std::string_view, 3> kBoundaries{"walls", "wrap", "open"};
constexpr std::array<std::string_view, 3> kShapes{"disc", "box", "segment"};

template <class Visit>
void for_members(Scene::Settings& settings, Visit visit) {
  visit("size", settings.size);
  visit("boundary", settings.boundary);
  visit("gravity", settings.gravity);
  visit("gravity_constant", settings.gravity_constant);
  visit("softening", settings.softening);
  visit("tolerance", settings.tolerance);
  visit("drag", settings.drag);
  visit("restitution", settings.restitution);
  visit("soft_speed", settings.soft_speed);
  visit("friction", settings.friction);
  visit("rotation", settings.rotation);
  visit("rolling_resistance", settings.rolling_resistance);
  visit("deceleration", settings.deceleration);
  visit("player", settings.player);
}

template <class Visit>
void for_members(Scene::Body& body, Visit visit) {
  visit("shape", body.shape);
  visit("position", body.position);
  visit("radius", body.radius);
  visit("size", body.size);
  visit("from_", body.from);
  visit("to", body.to);
  visit("velocity", body.velocity);
  visit("spin", body.spin);
  visit("mass", body.mass);
  visit("inertia", body.inertia);
  visit("restitution", body.restitution);
  visit("friction", body.friction);
  visit("rolling_resistance", body.rolling_resistance);
  visit("fixed", body.fixed);
  visit("kinematic", body.kinematic);
  visit("one_way", body.one_way);
  visit("sensor", body.sensor);
  visit("removes", body.removes);
  visit("falls", body.falls);
  visit("collides", body.collides);
  visit("hits", body.hits);
  visit("color", body.color);
  visit("name", body.name);
}

template <class Visit>
void for_members(Scene::Gas& gas, Visit visit) {
  visit("count", gas.count);
  visit("area_fraction", gas.area_fraction);
  visit("boundary", gas.boundary);
  visit("restitution", gas.restitution);
  visit("radius_spread", gas.radius_spread);
  visit("giant", gas.giant);
  visit("occupied", gas.occupied);
  visit("seed", gas.seed);
}

template <class Visit>
void for_members(Measurement::Options& options, Visit visit) {
  visit("from_", options.from);
  visit("until", options.until);
  visit("every", options.every);
  visit("bins", options.bins);
  visit("range", options.range);
  visit("max_work", options.max_work);
}

/// What a message says that a member of this type expects.
template <class Member>
constexpr const char* kExpected = std::is_same_v<Member, bool>          ? "True or False"
                                  : std::is_integral_v<Member>          ? "a whole number from 0 on"
                                  : std::is_same_v<Member, Vector>      ? "a pair of numbers"
                                  : std::is_same_v<Member, std::string> ? "text"
                                  : std::is_same_v<Member, Boundary> ? "'walls', 'wrap' or 'open'"
                                  : std::is_same_v<Member, Shape>    ? "'disc', 'box' or 'segment'"
                                  : std::is_same_v<Member, Player> ? "(body, run_speed, jump_speed)"
                                                                   : "a number";
template <class Member>
constexpr const char* kExpected<std::optional<Member>> = kExpected<Member>;

/// Throws py::cast_error.
template <class Member>
void read(py::handle value, Member& member) {
  if constexpr (std::is_enum_v<Member>) {
    const auto& names = std::is_same_v<Member, Shape> ? kShapes : kBoundaries;
    const auto* found = std::ranges::find(names, value.cast<std::string>());
    if (found == names.end()) throw py::cast_error();
    member = static_cast<Member>(found - names.begin());
  } else if constexpr (std::is_same_v<Member, Player>) {
    std::tie(member.body, member.run_speed, member.jump_speed) =
        value.cast<std::tuple<std::size_t, double, double>>();
  } else {
    member = value.cast<Member>();
  }
}

template <class Member>
void read(py::handle value, std::optional<Member>& member) {
  if (!value.is_none()) read(value, member.emplace(Member{}));
}

template <class Struct>
Struct from_keys(const py::dict& keys) {
  Struct made;
  for (const auto& entry : keys) {
    const std::string key = py::str(entry.first);
    bool is_known = false;
    for_members(made, [&]<class Member>(const char* name, Member& member) {
      if (key != name) return;
      is_known = true;
      try {
        read(entry.second, member);
      } catch (const py::cast_error&) {
        throw Error(Error::Kind::input, "found " + key + " = " +
                                            std::string(py::repr(entry.second)) + ", expected " +
                                            kExpected<Member>);
      }
    });
    if (is_known) continue;
    std::string message = "found the key " + key + ", expected one of:";
    for_members(made, [&](const char* name, const auto&) { message.append(" ").append(name); });
    throw Error(Error::Kind::input, message);
  }
  return made;
}

}  // namespace

Scene::Settings settings_of(const py::dict& keys) { return from_keys<Scene::Settings>(keys); }
Scene::Gas gas_of(const py::dict& keys) { return from_keys<Scene::Gas>(keys); }
Measurement::Options options_of(const py::dict& keys) {
  return from_keys<Measurement::Options>(keys);
}
Scene::Body body_of(const py::dict& keys) { return from_keys<Scene::Body>(keys); }

py::dict keys_of(Scene::Body body) {
  py::dict keys;
  for_members(body, [&]<class Member>(const char* name, const Member& member) {
    if constexpr (std::is_enum_v<Member>) {
      keys[name] = kShapes.at(static_cast<std::size_t>(member));
    } else {
      keys[name] = member;
    }
  });
  return keys;
}

}  // namespace carom::python
