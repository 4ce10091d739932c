#include <optional>

#include "format/trace/body_message.hpp"
#include "format/trace/columns.hpp"
#include "format/trace/input_message.hpp"
#include "format/trace/messages.hpp"

namespace carom {
namespace {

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

void write(wire::Scene::Expectation::Builder target, const Expectation& expected) {
  target.setTime(expected.time);
  target.setBody(expected.body);
  target.setGone(expected.gone);
  if (!expected.inside) return;
  write(target.initLow(), expected.inside->low);
  write(target.initHigh(), expected.inside->high);
}

Expectation read(wire::Scene::Expectation::Reader source) {
  Expectation expected{
      .time = source.getTime(), .body = BodyId(source.getBody()), .gone = source.getGone()};
  if (source.hasLow()) expected.inside = {read(source.getLow()), read(source.getHigh())};
  return expected;
}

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
  return carom::max_words(scene.bodies, scene.names) + 4 * scene.inputs.size() +
         2 * scene.queries.size() + 8 * scene.expectations.size();
}

}  // namespace

Payload encode_header(const Scene& scene, const Provenance& provenance, Packer& packer) {
  MessageWriter writer(max_words(scene) + 3 * provenance.eras.size());
  auto header = writer.root<wire::Header>();
  header.setEngineVersion(provenance.engine_version);
  header.setStretchSize(provenance.stretch_size);
  header.setLive(provenance.is_live);
  write_list(header.initEras(provenance.eras.size()), provenance.eras);
  auto target = header.initScene();
  write(target.initWorld(), scene.world);
  write_bodies(target.initBodies(), scene.bodies, writer);
  write_names(target.initNames(scene.names.size()), scene.names);
  write_inputs(target.initInputs(scene.inputs.size()), scene.inputs);
  write_list(target.initQueries(scene.queries.size()), scene.queries);
  if (scene.player) write(target.initPlayer(), *scene.player);
  if (scene.until) target.initUntil().setValue(*scene.until);
  target.setGui(scene.gui);
  write_list(target.initExpectations(scene.expectations.size()), scene.expectations);
  return writer.pack(packer);
}

Header decode_header(Words message) {
  return read_message<wire::Header>(message, [](wire::Header::Reader root) {
    Header header{{root.getStretchSize(), root.getEngineVersion()}};
    read_list(root.getEras(), header.provenance.eras);
    header.provenance.is_live = root.getLive();
    const auto source = root.getScene();
    Scene& scene = header.scene;
    scene.world = read(source.getWorld());
    scene.bodies = read_bodies(source.getBodies());
    scene.names = read_names(source.getNames());
    scene.inputs = read_inputs(source.getInputs());
    read_list(source.getQueries(), scene.queries);
    if (source.hasPlayer()) scene.player = read(source.getPlayer());
    if (source.hasUntil()) scene.until = source.getUntil().getValue();
    scene.gui = source.getGui();
    read_list(source.getExpectations(), scene.expectations);
    return header;
  });
}

}  // namespace carom
