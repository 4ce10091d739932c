#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/history/event.hpp"
#include "core/numbers/compensated.hpp"
#include "core/numbers/vec2.hpp"
#include "core/scene/scene.hpp"

namespace carom {

/// An arc has a position, a velocity and at most this many higher terms, those of t^2 upwards.
inline constexpr std::uint32_t kMaxTerms = 23;

/// The start of an epoch, where every body takes a new arc. Its kicks and terms are for the bodies
/// of the roster, and any later body gets none.
struct Epoch {
  std::uint32_t events_before = 0;  ///< In its stretch.
  double elapsed = 0;               ///< The length of the epoch before; 0 for the first.
  DoubleDouble start{};             ///< Seconds since time 0.
  std::vector<Vec2> kicks{};        ///< Added to the velocities: one a body, or none.
  std::vector<Vec2> terms{};        ///< The higher terms, body by body; or none.
  std::uint32_t terms_each = 0;
  /// Velocities carry the residue of their rounding through this epoch, as positions always do.
  bool compensated = false;

  /// How many bodies get kicks or terms.
  [[nodiscard]] std::size_t roster() const {
    return terms_each > 0 ? terms.size() / terms_each : kicks.size();
  }
  [[nodiscard]] Vec2 kick_of(BodyId body) const {
    return body < kicks.size() ? kicks[body] : Vec2{};
  }
  [[nodiscard]] std::span<const Vec2> terms_of(BodyId body) const {
    const std::size_t first = std::size_t{body} * terms_each;
    return first < terms.size() ? std::span(terms).subspan(first, terms_each)
                                : std::span<const Vec2>();
  }

  friend bool operator==(const Epoch&, const Epoch&) = default;
};

/// The time of an event as users see it: the smallest double not below the true time.
[[nodiscard]] inline double time_at(DoubleDouble epoch_start, double offset) {
  return round_up(epoch_start + offset);
}

/// The largest offset whose time is `time` or earlier.
[[nodiscard]] inline double offset_at(DoubleDouble epoch_start, double time) {
  return time == kInfinity ? time : round_down(DoubleDouble{time, 0} - epoch_start);
}

/// How far a run has come at the end of a chunk.
struct Progress {
  /// Every event at or before this time is in this chunk or an earlier one. Below 0 for the first
  /// keyframe. Never falls from one chunk to the next.
  double covers = 0;
  std::uint64_t listed = 0;  ///< Listed events so far.
  std::uint64_t events = 0;  ///< Events of every kind so far.
  std::uint64_t epochs = 0;

  friend bool operator==(const Progress&, const Progress&) = default;
};

/// About how much it takes to replay from one place to another, in events.
[[nodiscard]] inline std::uint64_t replay_work(const Progress& from, const Progress& to,
                                               std::uint64_t bodies) {
  return (to.events - from.events) + (to.epochs - from.epochs) * (bodies / 4);
}

/// Consecutive epochs and events. The one after a keyframe begins with an epoch.
struct Stretch {
  Progress progress{};
  DoubleDouble epoch_start{};  ///< Of the epoch that is under way as the stretch begins.
  std::vector<Epoch> epochs{};
  std::vector<Event> events{};
  std::vector<Vec2> terms{};    ///< Those of the events that replace an arc, in order.
  std::vector<double> spins{};  ///< Those of the events that change a rotation, in order.

  friend bool operator==(const Stretch&, const Stretch&) = default;
};

/// The state of the roster between two epochs: the earlier has ended and the later has not opened.
/// No later body is in the world.
struct Keyframe {
  Progress progress{};  ///< `covers` is the last double before the keyframe's time.
  DoubleDouble time{};
  std::vector<Vec2> positions{};
  std::vector<Vec2> residues{};  ///< What rounding took from each position.
  std::vector<Vec2> velocities{};
  /// What else the engine needs to resume. Only the same engine version can read it; replay does
  /// not.
  std::vector<double> engine_state{};
  /// One a body after a compensated epoch; else none.
  std::vector<Vec2> velocity_residues{};
  std::vector<Rotation> rotations{};  ///< One a body in a world with rotation; else none.

  /// For each body, 1 if it is not in the world; or none if they all are. Such a body lies still
  /// where its scene has it.
  std::vector<std::uint8_t> absent{};

  [[nodiscard]] std::uint32_t roster() const {
    return static_cast<std::uint32_t>(positions.size());
  }
  [[nodiscard]] bool holds(BodyId body) const {
    return body < roster() && (absent.empty() || absent[body] == 0);
  }

  friend bool operator==(const Keyframe&, const Keyframe&) = default;
};

/// Takes the chunks of a run in order. The first is a keyframe.
class ChunkSink {
 public:
  virtual ~ChunkSink() = default;
  virtual void write(Keyframe keyframe) = 0;
  virtual void write(Stretch stretch) = 0;
};

/// A sink that can forget what it has taken, for a run that is rolled back.
class RewindableSink : public ChunkSink {
 public:
  struct Place;

  /// Stands for the chunks so far.
  [[nodiscard]] virtual std::shared_ptr<Place> mark() = 0;

  /// Goes on from any place that it has marked, even one that it has since been rewound past.
  virtual void rewind(const std::shared_ptr<Place>& place) = 0;
};

/// `lost` stands for one or more chunks that damage has made unreadable.
enum class ChunkKind : std::uint8_t { keyframe, stretch, lost };

struct ChunkInfo {
  ChunkKind kind = ChunkKind::stretch;
  Progress progress{};  ///< For `lost`, that of the chunk before it.

  friend bool operator==(const ChunkInfo&, const ChunkInfo&) = default;
};

template <class Key>
class BasicArcs;

/// A recorded run, in a file or in memory. What it hands out has passed `check_chunk`.
class ChunkSource {
 public:
  virtual ~ChunkSource() = default;
  [[nodiscard]] virtual const Scene& scene() const = 0;

  /// In order. A source that is still being written may add to them, and may lengthen the last.
  [[nodiscard]] virtual std::span<const ChunkInfo> chunks() const = 0;

  /// The chunk at `index`, which must be of that kind or lost. Throws DamageError.
  [[nodiscard]] virtual std::shared_ptr<const Keyframe> keyframe(std::size_t index) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const Stretch> stretch(std::size_t index) const = 0;

  /// The arcs as the stretch at `index` begins, valid until the next call. A source that replays
  /// in order to read has them at no extra cost; any other gives null. Throws DamageError.
  [[nodiscard]] virtual const BasicArcs<BodyId>* arcs_before(std::size_t /*index*/) const {
    return nullptr;
  }

  /// The last time that has an answer; below 0 if none has.
  [[nodiscard]] double end_time() const {
    return chunks().empty() ? -kInfinity : chunks().back().progress.covers;
  }
};

}  // namespace carom
