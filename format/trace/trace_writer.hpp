#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/engine/simulator.hpp"
#include "core/history/chunk.hpp"
#include "core/history/era.hpp"

namespace carom {

class OutputFile;
class TraceReader;

struct WriterOptions {
  /// That of the simulator. It is stored, so that a resumed run cuts its chunks alike.
  std::uint32_t stretch_size = SimulatorOptions{}.stretch_size;
  std::uint32_t engine_version = kEngineVersion;
  std::vector<Era> eras{};  ///< Of the earlier engines whose run this one carries on.

  /// Bodies may be added to the scene, by the thread that calls `write`, and the run may be
  /// rewound.
  bool is_live = false;
};

/// Writes a trace. A thread of its own encodes and writes the chunks, from a queue that is bounded
/// in bytes, so `write` may wait. An error on that thread is thrown, as IoError, by the next call.
/// The chunks must be such as `check_chunk` passes.
class TraceWriter final : public RewindableSink {
 public:
  /// Creates or replaces the file, and locks it. Throws InputError if it holds something other than
  /// a trace, and IoError if it cannot be written or another writer has it.
  TraceWriter(const std::string& path, std::shared_ptr<const Scene> scene,
              WriterOptions options = {});

  /// Writes to a file that is provisional until `accept` or `finish`.
  TraceWriter(std::unique_ptr<OutputFile> file, std::shared_ptr<const Scene> scene,
              WriterOptions options);

  /// Likewise, after the first `kept` chunks of the trace that is in that file. The last of
  /// them is a keyframe.
  TraceWriter(std::unique_ptr<OutputFile> file, const TraceReader& trace, std::size_t kept);

  /// Without `finish`, writes what is queued and leaves a cut trace.
  ~TraceWriter() override;

  void write(Keyframe keyframe) override;
  void write(Stretch stretch) override;

  /// Only for a live run.
  [[nodiscard]] std::shared_ptr<Place> mark() override;
  void rewind(const std::shared_ptr<Place>& place) override;

  /// Lets the trace take the place of what the file held.
  void accept();

  /// Waits until a reader can see every chunk so far.
  void flush();

  /// Writes the index and closes the trace. Call `Simulator::finish` first.
  void finish();

  /// The size of the trace so far, without what is queued.
  [[nodiscard]] std::uint64_t size() const;

 private:
  class State;
  std::unique_ptr<State> state_;
  std::shared_ptr<const Scene> live_scene_;  ///< Null unless the run is live.
  std::uint32_t told_bodies_ = 0;            ///< How many of its bodies the other thread knows.
  std::shared_ptr<Place> place_;             ///< Null if it has written since the last mark.
};

}  // namespace carom
