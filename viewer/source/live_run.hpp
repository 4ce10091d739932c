#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "core/engine/simulator.hpp"
#include "format/trace/trace_writer.hpp"
#include "viewer/source/feed.hpp"

namespace carom {

/// A simulation that is recorded to a file and can be watched meanwhile, up to its very last
/// moment. One thread drives it; its feeds may be on any.
class LiveRun final : private ChunkSink {
 public:
  /// What watchers may see: the file's first chunks, and then a stretch that is not in it yet.
  struct Snapshot {
    std::size_t chunks = 0;
    std::shared_ptr<const Stretch> open;  ///< May be null.
    FeedStatus status;
  };

  /// Records to `path`. Throws as TraceWriter does.
  LiveRun(const std::shared_ptr<const Scene>& scene, const std::string& path);

  /// Records to a file without a name in the temporary folder, so nothing is ever left behind.
  explicit LiveRun(const std::shared_ptr<const Scene>& scene);

  LiveRun(const LiveRun&) = delete;
  LiveRun& operator=(const LiveRun&) = delete;
  ~LiveRun() override;

  [[nodiscard]] Simulator& simulator() { return simulator_; }
  [[nodiscard]] std::uint64_t bytes() const { return writer_.size(); }

  /// Lets watchers see the run up to the simulator's time. Throws IoError.
  void publish(FeedStatus status);

  /// Changes only the status that watchers see.
  void announce(FeedStatus status);

  /// Closes the trace. The run must not be advanced or published afterwards. Throws IoError.
  void finish();

  [[nodiscard]] Snapshot snapshot() const;

  /// Where the file can be read.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool temporary() const { return descriptor_ >= 0; }

 private:
  void write(Keyframe keyframe) override;
  void write(Stretch stretch) override;

  std::string path_;
  int descriptor_ = -1;  ///< Keeps a file without a name in being.
  TraceWriter writer_;
  std::size_t written_ = 0;
  Simulator simulator_;
  mutable std::mutex mutex_;
  Snapshot snapshot_;
};

/// A feed of what `run` publishes. `want` goes to `on_want`, if that is given.
[[nodiscard]] std::unique_ptr<Feed> watch(std::shared_ptr<const LiveRun> run,
                                          std::function<void(double)> on_want = {});

}  // namespace carom
