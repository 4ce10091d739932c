#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>

#include "viewer/source/game.hpp"
#include "viewer/state/camera.hpp"
#include "viewer/state/event_search.hpp"
#include "viewer/state/framing.hpp"
#include "viewer/state/look.hpp"
#include "viewer/state/parting.hpp"
#include "viewer/state/playback.hpp"
#include "viewer/state/query_marks.hpp"
#include "viewer/state/scales.hpp"
#include "viewer/state/track.hpp"

namespace carom {

/// All that the viewer shows and all that its user can do, without a window.
///
/// Commands take effect at the next `update`. Between two updates, `time`, the tracks' states and
/// `event` describe one and the same moment.
class Session {
 public:
  /// `other` shares the timeline, and may be null. So may `game`, whose feed is that of `main`.
  explicit Session(std::unique_ptr<Track> main, std::unique_ptr<Track> other = nullptr,
                   std::unique_ptr<Game> game = nullptr);

  /// Moves on by `seconds` of wall time.
  void update(double seconds);

  /// Waits for a save that is under way, and closes the game's trace. Throws what they throw.
  void finish();

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] const Track& main() const { return *main_; }
  [[nodiscard]] const Track* other() const { return other_.get(); }
  [[nodiscard]] const ViewScales& scales() const { return scales_; }
  [[nodiscard]] const QueryMarks& queries() const { return queries_; }

  /// Where the scale of speeds ends at present.
  [[nodiscard]] double top_speed() const { return top_speed_; }

  /// The right end of the timeline, which a simulation may not have reached yet.
  [[nodiscard]] double timeline_end() const { return timeline_end_; }

  [[nodiscard]] Playback& playback() { return playback_; }
  [[nodiscard]] const Playback& playback() const { return playback_; }
  [[nodiscard]] Camera& camera() { return camera_; }
  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] Look& look() { return look_; }
  [[nodiscard]] const Look& look() const { return look_; }

  /// While the timeline is held, playback rests and the timeline keeps its length.
  void hold_timeline(bool held) { held_ = held; }

  /// Shows the world, or all the bodies of an open one.
  void fit_all();

  /// Shows `region`, from edge to edge.
  void fit_region(const Rectangle& region);

  /// Moves the camera with the bodies from now on, until the user moves it.
  void keep_in_view(bool on);
  [[nodiscard]] bool keeps_in_view() const { return frame_.has_value(); }

  /// Selects the body at a pixel of the viewport, or nothing.
  void pick(Vec2 pixel);

  /// Ignores a body that does not exist.
  void select(std::optional<BodyId> body);
  [[nodiscard]] std::optional<BodyId> selected() const { return selected_; }

  /// Keeps the selected body in the middle.
  void follow(bool on);
  [[nodiscard]] bool following() const { return following_; }

  /// Pauses at the next or previous listed event: of any body, or of the selected one. The events
  /// of one instant are visited one by one.
  void step_event(bool backwards, bool of_selected = false);

  /// Pauses at the next or previous query, and selects its body.
  void step_query(bool backwards);

  /// The last listed event up to now, or the one stepped to. In a crowd it is looked up only while
  /// time stands still.
  [[nodiscard]] const std::optional<ReplayedEvent>& event() const { return event_; }

  /// Pauses at the first parting point of the two tracks, once that has been found; from one of
  /// them, at the next.
  void go_to_parting();
  [[nodiscard]] std::span<const PartingPoint> parting_points() const { return parting_points_; }

  /// Saves what has been simulated, in the background, and tells the outcome.
  void save(const std::string& path);

  /// Null unless this is live play.
  [[nodiscard]] const Game* game() const { return game_.get(); }

  /// The game, if it is shown at its newest moment, where inputs belong; else null.
  [[nodiscard]] Game* live_game();

  /// A remark for the user, which lapses after some seconds.
  void tell(std::string message);
  [[nodiscard]] const std::string& message() const { return message_; }

  /// Whether work is under way whose outcome a later `update` will show.
  [[nodiscard]] bool busy() const { return search_ || parting_search_ || saving_.valid(); }

 private:
  void refresh_feeds();
  void extend_simulations();
  void scale_timeline();
  void move_camera();
  void continue_search();
  void collect_parting();
  void show_parting(const PartingPoint& point);
  void collect_save();
  void look_up_event(bool at_rest);
  [[nodiscard]] std::uint64_t event_number() const;

  std::unique_ptr<Game> game_;
  std::unique_ptr<Track> main_;
  std::unique_ptr<Track> other_;
  ViewScales scales_;
  QueryMarks queries_;
  Playback playback_;
  Camera camera_;
  std::optional<BodyFrame> frame_;
  Look look_;
  double time_ = 0;
  double top_speed_ = 1;
  double timeline_end_ = 0;
  double horizon_ = 0;  ///< How far simulations without an end have been asked to go.
  bool held_ = false;

  std::optional<BodyId> selected_;
  bool following_ = false;

  std::optional<EventSearch> search_;
  std::optional<EventMark> stepped_to_;
  std::optional<Cursor> event_cursor_;
  std::uint64_t looked_up_ = 0;  ///< The number that `event_` answers for.
  std::optional<ReplayedEvent> event_;

  std::unique_ptr<PartingSearch> parting_search_;
  std::vector<PartingPoint> parting_points_;

  std::future<std::string> saving_;
  std::string message_;
  double message_age_ = 0;
};

}  // namespace carom
