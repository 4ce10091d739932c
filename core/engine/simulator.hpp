#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/history/chunk.hpp"
#include "core/motion/gravity_method.hpp"
#include "core/scene/scene.hpp"

namespace carom {

struct Handover;
struct ReplayedEvent;

/// Rises with every change that makes some scene run differently. A run repeats only under the
/// version that simulated it.
inline constexpr std::uint32_t kEngineVersion = 2;

/// The tolerance that a run of this scene keeps: the world's own, or the default for its size.
[[nodiscard]] double effective_tolerance(const World& world, std::size_t bodies);
[[nodiscard]] inline double effective_tolerance(const Scene& scene) {
  return effective_tolerance(scene.world, scene.bodies.size());
}

/// Splits a run into parts in a set way, whether or not that pays, to test or time it.
struct ForcedSplit {
  std::uint32_t parts = 1;  ///< With 1 the run is never split.
  double halo = 0;          ///< The first to be tried, in spacings of the bodies; 0 lets it adapt.
  double window = 0;        ///< In work a body; 0 for the usual.
};

/// How a run has been split so far. Costs are in units of `Simulator::work`, and include what it
/// takes to set a part up.
struct SplitReport {
  std::uint64_t windows = 0;
  std::uint64_t mended_windows = 0;  ///< Of those: some part had to be run again.
  std::uint64_t failed_windows = 0;  ///< Beside those: they were given up.
  std::uint64_t events = 0;          ///< Those of the `windows`.
  double useful_work = 0;            ///< What the parts did for their own bodies.
  double own_cost = 0;               ///< The same, with setting those up.
  double cost = 0;                   ///< All that they did: halos and repeats too.
  double longest_path = 0;           ///< How much of that would remain with a core for each part.
};

/// Ways to run a scene that all give the same events, bit for bit.
struct SimulatorOptions {
  /// A stretch is cut at about this many events. An epoch counts by the numbers that it stores.
  std::uint32_t stretch_size = 1U << 14;
  /// Takes no shortcut: it tests every pair of bodies with the scalar code, and resolves every
  /// collision by the general law. Slow: it is there to check the rest.
  bool all_pairs = false;
  /// Checks the engine's structures at each stop and each epoch's end, as a debug build always
  /// does. A fault throws std::logic_error.
  bool validates = false;
  std::optional<ForcedSplit> split{};
  /// Follows mutual gravity by this method throughout, to test or time it. Unlike the other
  /// options, it changes the run within the tolerance.
  std::optional<GravityMethod> gravity_method{};
};

/// Where `Simulator::advance` stops: at the first of these that it meets.
struct Goal {
  static constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

  double until = kInfinity;         ///< Events at this time are included.
  std::uint64_t listed = kNoLimit;  ///< The end of the instant of the listed event of this number.
  std::uint64_t work = kNoLimit;    ///< Soon after `Simulator::work` has reached this.
};

enum class Stop : std::uint8_t {
  until,
  listed,
  work,
  idle,  ///< `until` is infinite and nothing more will ever happen.
};

/// Runs a scene from event to event. Where and how often it is stopped never changes the run, nor
/// the chunks that it writes.
class Simulator {
  class Engine;

 public:
  /// All of a run at one moment. It is good only for the simulator that took it.
  using Snapshot = std::shared_ptr<const Engine>;
  /// Starts at time 0. `sink` may be null, and otherwise outlives this. `scene` must be valid.
  Simulator(std::shared_ptr<const Scene> scene, ChunkSink* sink, SimulatorOptions options = {});

  /// Resumes from a keyframe of this scene and engine version, and writes the chunks that follow
  /// it. The scene must hold every input of the run. Throws DamageError if its `engine_state` does
  /// not fit.
  Simulator(std::shared_ptr<const Scene> scene, const Keyframe& keyframe, ChunkSink* sink,
            SimulatorOptions options = {});

  /// Takes over a run of this scene from another engine, as it would start a scene with the bodies
  /// there, and writes from the handover's keyframe on. The scene's inputs before that are past.
  Simulator(std::shared_ptr<const Scene> scene, const Handover& handover, ChunkSink* sink,
            SimulatorOptions options = {});

  Simulator(Simulator&&) noexcept;
  Simulator& operator=(Simulator&&) noexcept;
  ~Simulator();

  /// Runs on. Throws WedgedError, or InputError where forces or speeds leave the range of doubles;
  /// `finish` then still closes a good trace. What the sink throws passes through.
  Stop advance(const Goal& goal);

  /// Adds a valid input to the scene's own. Its time must be above `time()`. Like one of those, it
  /// does nothing if its body has vanished by then.
  void add_input(const Input& input);

  /// Applies a valid input at `time()`, just as if the scene had it. What it sets off waits for the
  /// next `advance`, so more may follow. A body to be added may have joined the scene meanwhile.
  void give(const Input& input);

  /// Whether `give` may be called. The inputs of an instant all come before what they set off, so
  /// once that has happened the run must go on to a later time first.
  [[nodiscard]] bool takes_inputs() const;

  /// Whether what the latest inputs set off has yet to happen.
  [[nodiscard]] bool has_open_inputs() const;

  /// Whether to keep the listed events from now on, until `take_heard` hands them out.
  void listen(bool listens);
  [[nodiscard]] std::vector<ReplayedEvent> take_heard();

  /// The sink and the scene's bodies are the caller's to put back as they were.
  [[nodiscard]] Snapshot snapshot() const;
  void restore(const Snapshot& snapshot);

  /// Every event up to this time has happened. Below 0 before the first `advance`.
  [[nodiscard]] double time() const;

  /// A body's state at `time()`, after `advance` has stopped for `until` or `listed`.
  [[nodiscard]] BodyState state(BodyId body) const;
  [[nodiscard]] Rotation rotation(BodyId body) const;

  /// Whether a body is in the world then. One that is not lies still where its scene has it.
  [[nodiscard]] bool is_present(BodyId body) const;

  /// The state of each body of the scene, or `kAbsent`.
  [[nodiscard]] std::vector<BodyState> states() const;

  /// The bodies that may be within `radius` of `centre` then, by index. It finds all that are
  /// solid.
  [[nodiscard]] std::vector<BodyId> find_near(Vec2 centre, double radius);

  /// The length that the run's tolerances are fractions of.
  [[nodiscard]] double typical_size() const;

  /// `covers` is `time()`.
  [[nodiscard]] Progress progress() const;

  /// The effort since construction, in units of about one collision of a gas. It repeats exactly,
  /// but for a large gas on another number of threads.
  [[nodiscard]] std::uint64_t work() const;

  [[nodiscard]] SplitReport split_report() const;

  /// A copy of the stretch that the sink has not been given yet, up to `time()`.
  [[nodiscard]] Stretch open_stretch() const;

  /// Hands the open stretch to the sink. The run must not be advanced afterwards.
  void finish();

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace carom
