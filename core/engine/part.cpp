#include "core/engine/part.hpp"

#include <algorithm>

#include <utility>

#include "core/base/errors.hpp"

namespace carom {
namespace {

/// One member in so many is watched for how far it moves.
constexpr std::size_t kOriginStride = 61;

/// The root mean square of that may be this share of the halo.
constexpr double kMostDrift = 0.2;

}  // namespace

void Part::gather(const Bodies& bodies, const Census& census, double halo) {
  spacings_ = halo;
  width_ = halo * std::max(tile_.spacing, 2 * bodies.typical_size());
  lists_.reset();
  members_ = census.members(tile_, width_);
  origins_.clear();
  for (std::size_t k = 0; k < size(); k += kOriginStride) {
    origins_.push_back(bodies.rough_position(members_[k]));
  }
}

bool Part::is_stale(const Bodies& bodies) const {
  const World& world = bodies.world();
  double squares = 0;
  for (std::size_t k = 0; k < origins_.size(); ++k) {
    Vec2 way = absolute(bodies.rough_position(members_[k * kOriginStride]) - origins_[k]);
    if (world.boundary == Boundary::wrap) {
      way = {std::min(way.x, world.size.x - way.x), std::min(way.y, world.size.y - way.y)};
    }
    squares += length_squared(way);
  }
  const double most = kMostDrift * width_;
  return squares > most * most * static_cast<double>(origins_.size());
}

void Part::run(const EventLoop& whole, double until, double most_work) {
  const Bodies& bodies = whole.state.bodies();
  account_ = {.reached = bodies.now(), .is_first = !lists_};
  BySlot<std::uint8_t> is_own(size());
  account_.own.reserve(size());
  for (Slot place{}; place < is_own.end_key(); ++place) {
    if (!belongs_to(tile_, bodies, members_[number_of(place)])) continue;
    is_own[place] = 1;
    account_.own.push_back(place);
  }
  account_.log = PartLog(std::move(is_own), bodies.world().rotation);
  try {
    run_members(whole, until, most_work);
  } catch (const Entangled&) {
    account_.ending = Ending::entangled;
  } catch (const InputError&) {
    account_.ending = Ending::entangled;  // If it is real, the whole will come to it too.
  }
}

void Part::run_members(const EventLoop& whole, double until, double most_work) {
  PartLog& log = account_.log;
  RunState state(whole.state, members_, until, log, lists_);
  const World& world = state.bodies().world();
  for (Slot own{}; own < state.bodies().end(); ++own) {
    const Neighbourhood& around = state.neighbours().neighbourhood(own);
    if (around.skin > 0) note_stay(world, {around.centre, around.reach, own});
  }
  std::vector<Stay> trail;
  state.keep_trail(&trail);

  Responder responder(state, whole.responder);
  EpochEnd epoch_end = whole.epoch_end;
  Pace pace(state.bodies().size());  // It never fills a batch, since the recorder counts nothing.
  const auto budget = static_cast<std::uint64_t>(most_work * static_cast<double>(size())) + 1;
  log.reserve(budget);
  const EventLoop loop{state, responder, epoch_end, pace, account_.work};
  const bool is_through = loop.run(until, {.work = budget});
  if (epoch_end.offset() != whole.epoch_end.offset()) throw Entangled();

  account_.ending = is_through ? Ending::done : Ending::overworked;
  account_.reached = is_through ? until : state.bodies().now();
  for (const Stay& stay : trail) note_stay(world, stay);
  log.close(state.bodies().arcs().lines());
  account_.strain = std::move(responder.strain());
  if (is_through) account_.flights = state.bodies().arcs().flights(account_.own);
  lists_ = state.give_up_lists();
}

inline void Part::note_stay(const World& world, const Stay& stay) {
  const Region region = region_around(stay.centre, {stay.reach, stay.reach});
  const Slot body = members_[number_of(stay.body)];
  if (!account_.log.owns(stay.body)) {
    if (touch(world, tile_.area, region)) account_.intruders.push_back(body);
  } else if (!tile_.encloses(region)) {
    account_.excursions.push_back({region, body});
    account_.range = joined(account_.range, region);
  }
}

std::optional<Slot> Part::find(Slot body) const {
  const auto found = std::ranges::lower_bound(members_, body);
  if (found == members_.end() || *found != body) return std::nullopt;
  return static_cast<Slot>(found - members_.begin());
}

bool Part::agrees_with(const Part& other, Slot body) const {
  const std::optional<Slot> ours = find(body);
  const std::optional<Slot> theirs = other.find(body);
  return ours && theirs && account_.log.digest(*ours) == other.account_.log.digest(*theirs);
}

void Part::hand_over(const EventLoop& whole) const {
  if (!account_.flights || !account_.strain) return;
  for (std::uint32_t k = 0; k < account_.own.size(); ++k) {
    const Slot body = members_[number_of(account_.own[k])];
    whole.state.adopt_flight(body, *account_.flights, Slot{k});
    whole.responder.strain().adopt(body, *account_.strain, account_.own[k]);
  }
}

}  // namespace carom
