#include <optional>

#include "format/trace/columns.hpp"
#include "format/trace/input_message.hpp"
#include "format/trace/messages.hpp"

namespace carom {
namespace {

constexpr unsigned kShapeBits = 3;
constexpr unsigned kFixedBit = 4;
constexpr unsigned kFallsBit = 8;
constexpr unsigned kCollidesBit = 16;
constexpr unsigned kAllTraitBits = 31;

constexpr std::size_t kWordsPerBody = 19;

void write(wire::Vector::Builder target, Vec2 vector) {
  target.setX(vector.x);
  target.setY(vector.y);
}

Vec2 read(wire::Vector::Reader vector) { return {vector.getX(), vector.getY()}; }

void write(wire::Scene::World::Builder target, const World& world) {
  write(target.initSize(), world.size);
  target.setBoundary(static_cast<std::uint8_t>(world.boundary));
  write(target.initGravity(), world.gravity);
  target.setGravityConstant(world.gravity_constant);
  target.setSoftening(world.softening);
  if (world.tolerance) target.initTolerance().setValue(*world.tolerance);
  target.setDrag(world.drag);
  target.setRestitution(world.restitution);
  target.setSoftSpeed(world.soft_speed);
  target.setFriction(world.friction);
  target.setRotation(world.rotation);
  target.setRollingResistance(world.rolling_resistance);
  target.setDeceleration(world.deceleration);
}

World read(wire::Scene::World::Reader source) {
  World world{.size = read(source.getSize()),
              .boundary = read_enum(source.getBoundary(), Boundary::open, "for the boundary"),
              .gravity = read(source.getGravity()),
              .gravity_constant = source.getGravityConstant(),
              .softening = source.getSoftening(),
              .drag = source.getDrag(),
              .restitution = source.getRestitution(),
              .soft_speed = source.getSoftSpeed(),
              .friction = source.getFriction(),
              .rotation = source.getRotation(),
              .rolling_resistance = source.getRollingResistance(),
              .deceleration = source.getDeceleration()};
  if (source.hasTolerance()) world.tolerance = source.getTolerance().getValue();
  return world;
}

void write(wire::Scene::Bodies::Builder target, const std::vector<Body>& bodies,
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
}

std::vector<Body> read(wire::Scene::Bodies::Reader source) {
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
  return bodies;
}

void write(wire::Scene::Name::Builder target, const std::pair<const BodyId, std::string>& name) {
  target.setBody(name.first);
  target.setText(kj::arrayPtr(name.second.data(), name.second.size()).asBytes());
}

std::pair<BodyId, std::string> read(wire::Scene::Name::Reader name) {
  const auto text = name.getText().asChars();
  return {BodyId(name.getBody()), {text.begin(), text.end()}};
}

void write(wire::Header::Era::Builder target, const Era& era) {
  target.setEngineVersion(era.engine_version);
  target.setEpochs(era.epochs);
  target.setUntil(era.until);
}

Era read(wire::Header::Era::Reader era) {
  return {era.getEngineVersion(), era.getEpochs(), era.getUntil()};
}

void write(wire::Scene::Query::Builder target, const Query& query) {
  target.setTime(query.time);
  target.setBody(query.body);
}

Query read(wire::Scene::Query::Reader query) { return {query.getTime(), query.getBody()}; }

void write(wire::Scene::Player::Builder target, const Player& player) {
  target.setBody(player.body);
  write(target.initKick(), player.kick);
  if (player.window) target.initWindow().setValue(*player.window);
  target.setRunSpeed(player.run_speed);
  target.setJumpSpeed(player.jump_speed);
}

Player read(wire::Scene::Player::Reader source) {
  Player player{.body = BodyId(source.getBody()),
                .kick = read(source.getKick()),
                .run_speed = source.getRunSpeed(),
                .jump_speed = source.getJumpSpeed()};
  if (source.hasWindow()) player.window = source.getWindow().getValue();
  return player;
}

template <class List, class Items>
void write_list(List list, const Items& items) {
  unsigned index = 0;
  for (const auto& item : items) write(list[index++], item);
}

template <class List, class Items>
void read_list(List list, Items& items) {
  for (const auto item : list) items.insert(items.end(), read(item));
}

std::size_t max_words(const Scene& scene) {
  std::size_t words =
      kWordsPerBody * scene.bodies.size() + 4 * scene.inputs.size() + 2 * scene.queries.size();
  for (const auto& [body, name] : scene.names) words += 3 + name.size() / sizeof(capnp::word);
  return words;
}

}  // namespace

Payload encode_header(const Scene& scene, const Provenance& provenance, Packer& packer) {
  MessageWriter writer(max_words(scene) + 3 * provenance.eras.size());
  auto header = writer.root<wire::Header>();
  header.setEngineVersion(provenance.engine_version);
  header.setStretchSize(provenance.stretch_size);
  write_list(header.initEras(provenance.eras.size()), provenance.eras);
  auto target = header.initScene();
  write(target.initWorld(), scene.world);
  write(target.initBodies(), scene.bodies, writer);
  write_list(target.initNames(scene.names.size()), scene.names);
  write_inputs(target.initInputs(scene.inputs.size()), scene.inputs);
  write_list(target.initQueries(scene.queries.size()), scene.queries);
  if (scene.player) write(target.initPlayer(), *scene.player);
  if (scene.until) target.initUntil().setValue(*scene.until);
  target.setGui(scene.gui);
  return writer.pack(packer);
}

Header decode_header(Words message) {
  return read_message<wire::Header>(message, [](wire::Header::Reader root) {
    Header header{{root.getStretchSize(), root.getEngineVersion()}};
    read_list(root.getEras(), header.provenance.eras);
    const auto source = root.getScene();
    Scene& scene = header.scene;
    scene.world = read(source.getWorld());
    scene.bodies = read(source.getBodies());
    read_list(source.getNames(), scene.names);
    scene.inputs = read_inputs(source.getInputs());
    read_list(source.getQueries(), scene.queries);
    if (source.hasPlayer()) scene.player = read(source.getPlayer());
    if (source.hasUntil()) scene.until = source.getUntil().getValue();
    scene.gui = source.getGui();
    return header;
  });
}

}  // namespace carom
