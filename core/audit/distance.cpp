#include "core/audit/distance.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/audit/contact.hpp"
#include "core/audit/walk.hpp"

namespace carom {
namespace {

/// Times compared even where nothing happens. A prime, so that they miss round numbers.
constexpr int kEvenSamples = 509;

/// A comparison of all bodies costs about as much as replaying an event for each this many.
constexpr std::size_t kBodiesPerEvent = 8;

/// Two runs at one time.
class Twins {
 public:
  Twins(const ChunkSource& a, const ChunkSource& b) : world_(a.scene().world), a_(a), b_(b) {}

  void seek(double time) {
    a_.seek(time);
    b_.seek(time);
  }

  [[nodiscard]] std::uint32_t size() const { return std::min(a_.arcs().size(), b_.arcs().size()); }
  [[nodiscard]] bool are_present(BodyId body) const {
    return a_.is_present(body) && b_.is_present(body);
  }

  /// The first body that is in the world of one run alone.
  [[nodiscard]] std::optional<BodyId> first_without_twin() const {
    const auto holds = [](const Replay& run, BodyId body) {
      return body < run.arcs().size() && run.is_present(body);
    };
    for (BodyId body = 0; body < std::max(a_.arcs().size(), b_.arcs().size()); ++body) {
      if (holds(a_, body) != holds(b_, body)) return body;
    }
    return std::nullopt;
  }
  [[nodiscard]] const Replay& a() const { return a_; }
  [[nodiscard]] const Replay& b() const { return b_; }

  [[nodiscard]] BodyState difference(BodyId body) const {
    const BodyState in_a = a_.state(body);
    const BodyState in_b = b_.state(body);
    return {nearest_image(world_, in_a.position - in_b.position), in_a.velocity - in_b.velocity};
  }

  /// Without its signs.
  [[nodiscard]] Rotation rotation_difference(BodyId body) const {
    const Rotation in_a = a_.rotation(body);
    const Rotation in_b = b_.rotation(body);
    return {std::abs(in_a.angle - in_b.angle), std::abs(in_a.spin - in_b.spin)};
  }

 private:
  const World& world_;
  Replay a_;
  Replay b_;
};

/// The times of every so many events of a run.
class EventTimes {
 public:
  explicit EventTimes(const ChunkSource& source)
      : cursor_(source),
        end_(source.end_time()),
        stride_(source.scene().bodies.size() / kBodiesPerEvent + 1) {}

  /// The first that is after `time`, which never falls from call to call; or infinity.
  double after(double time) {
    while (next_ <= time) {
      const std::optional<Record> record = cursor_.next(end_);
      if (!record) {
        next_ = kInfinity;
      } else if (record->event != nullptr && ++count_ % stride_ == 0) {
        next_ = record->time();
      }
    }
    return next_;
  }

 private:
  RecordCursor cursor_;
  double end_;
  std::size_t stride_;
  std::size_t count_ = 0;
  double next_ = 0;
};

double common_end(const ChunkSource& a, const ChunkSource& b) {
  const double end = std::min(a.end_time(), b.end_time());
  return end < kInfinity ? end : std::max(last_time(a), last_time(b));
}

double world_size(const Scene& scene) {
  const double size = max_norm(scene.world.size);
  return size > 0 ? size : typical_length(scene);
}

/// The root mean square over the bodies that can move, at whichever of some times it is largest.
/// The times crowd towards the start, where a run that comes to rest has all its motion. The speed
/// at which a rim turns adds to that of its centre, in squares.
double typical_speed(const ChunkSource& source, double end) {
  const auto moving = std::ranges::count(source.scene().bodies, false, &Body::fixed);
  Replay replay(source);
  double largest = 0;
  for (int halvings = 16; halvings >= 0 && moving > 0; --halvings) {
    replay.seek(halvings == 16 ? 0 : std::ldexp(end, -halvings));
    double sum = 0;
    for (BodyId body = 0; body < replay.arcs().size(); ++body) {
      const double rim = replay.rotation(body).spin * source.scene().bodies[body].radius;
      sum += length_squared(replay.state(body).velocity) + rim * rim;
    }
    largest = std::max(largest, std::sqrt(sum / static_cast<double>(moving)));
  }
  return largest > 0 ? largest : world_size(source.scene()) / (end > 0 ? end : 1);
}

class ExcessSearch {
 public:
  ExcessSearch(const ChunkSource& a, const ChunkSource& b, double within, double end)
      : scene_(a.scene()),
        twins_(a, b),
        within_(within),
        size_(world_size(a.scene())),
        speed_(typical_speed(a, end)),
        moment_(std::min(within * size_ / speed_, end / kEvenSamples)),
        differs_since_(twins_.size(), kInfinity) {}

  /// `time` never falls from call to call.
  std::optional<Excess> at(double time) {
    twins_.seek(time);
    const std::optional<BodyId> alone = twins_.first_without_twin();
    alone_since_ = !alone ? kInfinity : alone == alone_ ? std::min(alone_since_, time) : time;
    alone_ = alone;
    look_again_ = alone_since_ + moment_;
    if (time >= look_again_)
      return Excess{.time = time, .body = *alone, .quantity = Compared::presence};
    for (BodyId body = 0; body < twins_.size(); ++body) {
      if (!twins_.are_present(body)) continue;
      const auto [position, velocity] = twins_.difference(body);
      const auto [angle, spin] = twins_.rotation_difference(body);
      const double radius = scene_.bodies[body].radius;
      if (!(length(position) <= within_ * size_)) {
        return excess(body, Compared::position, length(position) / size_);
      }
      if (!(angle * radius <= within_ * size_)) {
        return excess(body, Compared::angle, angle * radius / size_);
      }
      const double speed = std::max(length(velocity), spin * radius);
      double& since = differs_since_[body];
      since = std::min(since, time);
      if (speed <= within_ * speed_) since = kInfinity;
      if (time >= since + moment_) {
        return excess(body, speed > length(velocity) ? Compared::spin : Compared::velocity,
                      speed / speed_);
      }
      look_again_ = std::min(look_again_, since + moment_);
    }
    return std::nullopt;
  }

  /// When a difference of velocities will have lasted more than a moment.
  [[nodiscard]] double look_again() const { return look_again_; }

 private:
  [[nodiscard]] Excess excess(BodyId body, Compared quantity, double fraction) const {
    return {.time = twins_.a().time(),
            .body = body,
            .quantity = quantity,
            .fraction = fraction,
            .a = twins_.a().state(body),
            .b = twins_.b().state(body),
            .rotation_a = twins_.a().rotation(body),
            .rotation_b = twins_.b().rotation(body)};
  }

  const Scene& scene_;
  Twins twins_;
  double within_;
  double size_;
  double speed_;
  double moment_;
  std::vector<double> differs_since_;
  std::optional<BodyId> alone_;
  double alone_since_ = kInfinity;
  double look_again_ = kInfinity;
};

}  // namespace

std::string_view quantity_name(Compared quantity) {
  static constexpr std::array<std::string_view, 5> kNames{"position", "velocity", "angle", "spin",
                                                          "presence"};
  return kNames.at(static_cast<std::size_t>(quantity));
}

std::vector<Distance> distance_growth(const ChunkSource& a, const ChunkSource& b, double from) {
  constexpr int kDoublings = 8;
  const double end = common_end(a, b);
  Twins twins(a, b);
  std::vector<Distance> rows;
  for (int halvings = kDoublings; halvings >= 0; --halvings) {
    const double later = halvings == kDoublings ? 0 : std::ldexp(end - from, -halvings);
    const double time = halvings == 0 ? end : std::min(from + later, end);
    if (!rows.empty() && time == rows.back().time) continue;
    twins.seek(time);
    Distance& row = rows.emplace_back(Distance{time});
    for (BodyId body = 0; body < twins.size(); ++body) {
      if (!twins.are_present(body)) continue;
      const auto [position, velocity] = twins.difference(body);
      if (length(position) > row.position.size) row.position = {body, length(position)};
      if (length(velocity) > row.velocity.size) row.velocity = {body, length(velocity)};
      const auto [angle, spin] = twins.rotation_difference(body);
      if (angle > row.angle.size) row.angle = {body, angle};
      if (spin > row.spin.size) row.spin = {body, spin};
    }
  }
  return rows;
}

std::optional<Excess> first_excess(const ChunkSource& a, const ChunkSource& b, double within) {
  const double end = common_end(a, b);
  ExcessSearch search(a, b, within, end);
  EventTimes events_a(a);
  EventTimes events_b(b);
  double time = 0;
  // Looks at each event of either run, and halfway to the next.
  std::optional<Excess> excess = search.at(time);
  while (!excess && time < end) {
    const double even = std::max(time + end / kEvenSamples, std::nextafter(time, kInfinity));
    const double next =
        std::min({events_a.after(time), events_b.after(time), even, search.look_again(), end});
    excess = search.at(time + (next - time) / 2);
    if (!excess) excess = search.at(next);
    time = next;
  }
  return excess;
}

}  // namespace carom
