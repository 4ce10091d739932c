#pragma once

#include <memory>
#include <string>

#include "core/history/chunk.hpp"

namespace carom {

struct FeedStatus {
  bool growing = false;    ///< More may come.
  double planned_end = 0;  ///< How far it is being simulated, where that is known.
  std::string note;        ///< What the user should know about it, if anything.
  bool troubled = false;   ///< The note tells of a cut, damage or an early stop.
};

/// A run to be shown, which may still be growing. It changes only in `refresh`. For one thread.
class Feed : public ChunkSource {
 public:
  /// Takes in what has been added. It never throws: a failure ends the growth, and is the note.
  virtual void refresh() = 0;

  [[nodiscard]] virtual FeedStatus status() const = 0;

  /// Asks a simulation without an end to go as far as `time`, and no further for now.
  virtual void want(double /*time*/) {}

  /// The same run, for use on another thread. Throws IoError.
  [[nodiscard]] virtual std::unique_ptr<Feed> duplicate() const = 0;

  /// Whether the run is gone with the viewer unless it is saved.
  [[nodiscard]] virtual bool temporary() const { return false; }
};

/// A trace file, followed if it is still being written. Throws as TraceReader does.
[[nodiscard]] std::unique_ptr<Feed> open_trace(const std::string& path);

}  // namespace carom
