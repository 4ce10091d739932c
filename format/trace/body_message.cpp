#include "format/trace/body_message.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr unsigned kShapeBits = 3;
constexpr unsigned kFixedBit = 4;
constexpr unsigned kFallsBit = 8;
constexpr unsigned kCollidesBit = 16;
constexpr unsigned kAllTraitBits = 31;

constexpr std::size_t kWordsPerBody = 21;

/// By their bits in `roles`.
constexpr std::array kRoles{&Body::kinematic, &Body::one_way, &Body::sensor, &Body::removes,
                            &Body::late};

unsigned roles_of(const Body& body) {
  unsigned roles = 0;
  for (std::size_t bit = 0; bit < kRoles.size(); ++bit) roles |= body.*kRoles[bit] ? 1U << bit : 0;
  return roles;
}

}  // namespace

std::size_t max_words(std::span<const Body> bodies, const Names& names) {
  std::size_t words = kWordsPerBody * bodies.size();
  for (const auto& [body, name] : names) words += 3 + name.size() / sizeof(capnp::word);
  return words;
}

void write_bodies(wire::Scene::Bodies::Builder target, std::span<const Body> bodies,
                  MessageWriter& writer) {
  writer.bytes(target.initTraits(bodies.size()), bodies, [](const Body& body) {
    return static_cast<unsigned>(body.shape) | (body.fixed ? kFixedBit : 0) |
           (body.falls ? kFallsBit : 0) | (body.collides ? kCollidesBit : 0);
  });
  writer.vectors(target.initPositions(), bodies, &Body::position);
  writer.vectors(target.initVelocities(), bodies, &Body::velocity);
  writer.column(target.initRadii(), bodies, &Body::radius);
  writer.column(target.initMasses(), bodies, &Body::mass);
  writer.vectors(target.initSizes(), bodies, &Body::size);
  writer.vectors(target.initFroms(), bodies, &Body::from);
  writer.vectors(target.initTos(), bodies, &Body::to);
  writer.column(target.initRestitutions(), bodies, &Body::restitution);
  writer.column(target.initFrictions(), bodies, &Body::friction);
  writer.column(target.initColors(), bodies, [](const Body& body) {
    return body.color.red << 16 | body.color.green << 8 | body.color.blue;
  });
  writer.column(target.initRollingResistances(), bodies, &Body::rolling_resistance);
  writer.column(target.initSpins(), bodies, &Body::spin);
  writer.column(target.initInertias(), bodies, &Body::inertia);
  if (std::ranges::any_of(bodies, roles_of)) writer.column(target.initRoles(), bodies, roles_of);
  if (std::ranges::any_of(bodies, &Body::hits))
    writer.column(target.initHits(), bodies, &Body::hits);
}

std::vector<Body> read_bodies(wire::Scene::Bodies::Reader source) {
  const capnp::Data::Reader traits = source.getTraits();
  check_count<DamageError>(traits.size(), kMaxBodies, "bodies");
  std::vector<Body> bodies(traits.size());
  ColumnReader reader;
  const std::span<const std::uint64_t> colors = reader.values(source.getColors(), bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    Body& body = bodies[i];
    check_count<DamageError>(traits[i], kAllTraitBits, "for a body's traits");
    body.shape = read_enum(traits[i] & kShapeBits, Shape::segment, "for a shape");
    body.fixed = (traits[i] & kFixedBit) != 0;
    body.falls = (traits[i] & kFallsBit) != 0;
    body.collides = (traits[i] & kCollidesBit) != 0;
    const auto channel = [&](int shift) { return static_cast<std::uint8_t>(colors[i] >> shift); };
    body.color = {channel(16), channel(8), channel(0)};
  }
  reader.vectors(source.getPositions(), bodies, &Body::position);
  reader.vectors(source.getVelocities(), bodies, &Body::velocity);
  reader.column(source.getRadii(), bodies, &Body::radius);
  reader.column(source.getMasses(), bodies, &Body::mass);
  reader.vectors(source.getSizes(), bodies, &Body::size);
  reader.vectors(source.getFroms(), bodies, &Body::from);
  reader.vectors(source.getTos(), bodies, &Body::to);
  reader.column(source.getRestitutions(), bodies, &Body::restitution);
  reader.column(source.getFrictions(), bodies, &Body::friction);
  reader.column(source.getRollingResistances(), bodies, &Body::rolling_resistance);
  reader.column(source.getSpins(), bodies, &Body::spin);
  reader.column(source.getInertias(), bodies, &Body::inertia);
  reader.column(source.getHits(), bodies, &Body::hits);
  const std::span<const std::uint64_t> roles = reader.values(source.getRoles(), bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    check_count<DamageError>(roles[i], (1U << kRoles.size()) - 1, "for a body's roles");
    for (std::size_t bit = 0; bit < kRoles.size(); ++bit)
      bodies[i].*kRoles[bit] = (roles[i] >> bit & 1) != 0;
  }
  return bodies;
}

void write_names(capnp::List<wire::Scene::Name>::Builder list, const Names& names) {
  unsigned index = 0;
  for (const auto& [body, name] : names) {
    auto target = list[index++];
    target.setBody(body);
    target.setText(kj::arrayPtr(name.data(), name.size()).asBytes());
  }
}

Names read_names(capnp::List<wire::Scene::Name>::Reader list) {
  Names names;
  for (const auto name : list) {
    const auto text = name.getText().asChars();
    names.emplace(BodyId(name.getBody()), std::string(text.begin(), text.end()));
  }
  return names;
}

}  // namespace carom
