#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "viewer/source/feed.hpp"
#include "viewer/state/cursor.hpp"
#include "viewer/state/trails.hpp"

namespace carom {

/// One run on the timeline, and its replayed state at the time shown.
class Track {
 public:
  Track(std::string name, std::unique_ptr<Feed> feed);

  /// Replays to `time`. Where the run has no answer, there are no states and `gap` says why.
  void show(double time);

  /// Keeps trails of this length up to date from the next `show` on; 0 drops them.
  void keep_trails(double duration, std::optional<BodyId> favourite);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Feed& feed() { return *feed_; }
  [[nodiscard]] const Feed& feed() const { return *feed_; }
  [[nodiscard]] const Scene& scene() const { return feed_->scene(); }

  [[nodiscard]] std::span<const BodyState> states() const { return states_; }  ///< Or `kAbsent`.
  [[nodiscard]] const std::string& gap() const { return gap_; }

  /// The replay that gave the states, if there are any.
  [[nodiscard]] const Replay* replay() const { return replay_; }

  /// Null without trails or states.
  [[nodiscard]] const Trails* trails() const { return trails_ && replay_ ? &*trails_ : nullptr; }

 private:
  void replay_to(double time);

  std::string name_;
  std::unique_ptr<Feed> feed_;
  Cursor cursor_;
  const Replay* replay_ = nullptr;
  std::vector<BodyState> states_;
  std::string gap_;
  std::optional<Trails> trails_;
};

}  // namespace carom
