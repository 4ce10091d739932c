#include "viewer/state/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "viewer/source/save.hpp"
#include "viewer/state/picking.hpp"

namespace carom {
namespace {

constexpr double kPickReach = 8;       // Pixels.
constexpr double kMessageSeconds = 6;  // Of wall time, like the next four.
constexpr double kShortestPlayback = 5;
constexpr double kFirstHorizon = 60;
constexpr double kLeastLead = 10;
constexpr double kFarthestQuery = 600;
constexpr int kStretchesOfFrame = 4;

/// Up to this many bodies, the current event is looked up during playback too.
constexpr std::size_t kFewBodies = 100;

}  // namespace

Session::Session(std::unique_ptr<Track> main, std::unique_ptr<Track> other,
                 std::unique_ptr<Game> game)
    : game_(std::move(game)),
      main_(std::move(main)),
      other_(std::move(other)),
      scales_(scales_of(main_->scene())),
      queries_(main_->scene()) {
  camera_.fit(scales_.view);
  keep_in_view(scales_.close);
  refresh_feeds();
  // A short trace is slowed down so that it can be seen, but real time is kept where it can be.
  const Timespan span = playback_.span();
  const double length = span.growing ? main_->scene().until.value_or(0) : span.end;
  const bool too_short = length < scales_.pace * (scales_.pace == 1 ? 1 : kShortestPlayback);
  playback_.set_speed(!game_ && length > 0 && too_short
                          ? round_number_below(length / kShortestPlayback)
                          : scales_.pace);
}

void Session::update(double seconds) {
  message_age_ += seconds;
  if (message_age_ > kMessageSeconds) message_.clear();
  if (held_) seconds = 0;

  if (game_) game_->advance(playback_.goal(seconds));
  extend_simulations();
  refresh_feeds();
  if (!held_) scale_timeline();
  continue_search();
  collect_parting();
  collect_save();
  if (!held_) playback_.advance(seconds);

  const bool at_rest = playback_.time() == time_ && !held_;
  time_ = playback_.time();
  main_->keep_trails(look_.trails ? scales_.trail * look_.trail_length : 0, selected_);
  main_->show(time_);
  if (other_) other_->show(time_);
  top_speed_ = carom::top_speed(main_->scene(), scales_, main_->states());
  move_camera();
  look_up_event(at_rest);
}

void Session::finish() {
  if (saving_.valid()) saving_.get();
  if (game_) game_->finish();
}

/// Ahead of a growing run there is room to grow into, but never so much that the run is a sliver.
void Session::scale_timeline() {
  const Timespan span = playback_.span();
  double planned = main_->feed().status().planned_end;
  if (other_) planned = std::max(planned, other_->feed().status().planned_end);
  const double room =
      round_number_below(std::min(std::max(2.5 * span.end, kLeastLead * scales_.pace), 1e300));
  const double ahead = planned > 0 ? std::min(planned, room) : room;
  timeline_end_ = span.growing ? std::max(span.end, ahead) : span.end;
}

/// The timeline runs to the later end, but waits for a track that is still growing.
void Session::refresh_feeds() {
  double end = 0;
  double growing_end = kInfinity;
  for (Track* track : {main_.get(), other_.get()}) {
    if (track == nullptr) continue;
    Feed& feed = track->feed();
    feed.refresh();
    end = std::max(end, feed.end_time());
    if (feed.status().growing) growing_end = std::min(growing_end, feed.end_time());
  }
  playback_.set_span({.end = std::min(end, growing_end), .growing = growing_end < kInfinity});
}

/// A run without an end is kept ahead of playback. Its horizon moves in strides, so that the
/// timeline seldom changes its scale, and comes back when the user does. It is made to suit the
/// queries, unless they are far off.
void Session::extend_simulations() {
  const double now = playback_.wanted_time();
  double needed = std::max(1.5 * now, now + kFirstHorizon * playback_.speed());
  if (const std::span<const QueryMark> later = queries_.from(now); !later.empty()) {
    const double last = later.back().query.time;
    const double least = std::max(1.05 * last, now + 2 * kLeastLead * playback_.speed());
    if (last < now + kFarthestQuery * playback_.speed()) {
      needed = std::max(least, std::min(needed, 3 * last));
    }
  }
  const bool too_near = horizon_ < now + kLeastLead * playback_.speed();
  const bool too_far = horizon_ > 100 * needed;
  if (held_ || !(too_near || too_far)) return;

  horizon_ = std::min(needed, std::numeric_limits<double>::max());
  main_->feed().want(horizon_);
  if (other_) other_->feed().want(horizon_);
}

void Session::move_camera() {
  if (!camera_.fitted()) frame_.reset();
  if (main_->states().empty()) return;
  if (following_ && !is_absent(main_->states()[*selected_])) {
    camera_.centre_on(main_->states()[*selected_].position);
  }
  if (!frame_) return;
  Rectangle bodies = bounds_of_bodies(main_->scene(), main_->states());
  if (other_) bodies = bounds_of_bodies(other_->scene(), other_->states(), bodies);
  camera_.fit(frame_->around(bodies));
}

void Session::keep_in_view(bool on) {
  frame_.reset();
  if (!on) return;
  following_ = false;
  frame_.emplace(main_->scene());
  camera_.fit(scales_.view);
}

void Session::follow(bool on) {
  following_ = on && selected_;
  if (following_) frame_.reset();
}

void Session::fit_region(const Rectangle& region) {
  following_ = false;
  frame_.reset();
  camera_.fit(region, 1);
}

void Session::fit_all() {
  following_ = false;
  frame_.reset();
  camera_.fit(main_->states().size() > 1 ? bounds_of_all(main_->scene(), main_->states())
                                         : whole_view(main_->scene()));
  if (main_->states().size() == 1 && main_->scene().world.boundary == Boundary::open) {
    camera_.centre_on(main_->states().front().position);
  }
}

void Session::pick(Vec2 pixel) {
  select(pick_body(main_->scene(), main_->states(), camera_.to_world(pixel),
                   kPickReach / camera_.scale()));
}

void Session::select(std::optional<BodyId> body) {
  if (body && *body >= main_->scene().bodies.size()) return;
  selected_ = body;
  if (!body) following_ = false;
}

std::uint64_t Session::event_number() const {
  if (stepped_to_ && stepped_to_->time == time_) return stepped_to_->number;
  if (main_->replay() != nullptr) return main_->replay()->listed();
  // There is no state here, so the index has to do.
  const std::span<const ChunkInfo> chunks = main_->feed().chunks();
  const auto later = std::ranges::partition_point(
      chunks, [this](const ChunkInfo& chunk) { return chunk.progress.covers <= time_; });
  return later == chunks.begin() ? 0 : (later - 1)->progress.listed;
}

void Session::step_event(bool backwards, bool of_selected) {
  if (of_selected && !selected_) return tell("Click a body first");
  playback_.pause();
  playback_.seek(time_);
  look_up_event(/*at_rest=*/true);
  std::uint64_t from = event_number();
  if (!backwards) {
    ++from;
  } else if (event_ && event_->time == time_) {
    --from;
  }
  search_.emplace(main_->feed(), from, backwards, of_selected ? selected_ : std::nullopt);
}

void Session::step_query(bool backwards) {
  const QueryMark* mark = queries_.step(playback_.wanted_time(), backwards);
  if (mark == nullptr) return tell(backwards ? "No earlier query" : "No later query");
  const auto [time, body] = mark->query;
  const bool exists = body >= 0 && body < std::ssize(main_->scene().bodies);
  playback_.pause();
  playback_.seek(time);
  select(exists ? std::optional(static_cast<BodyId>(body)) : std::nullopt);
  tell(fmt::format("Query {}: body {} at t = {}{}", mark->number, body, number_text(time),
                   !exists                           ? ", but there is no such body"
                   : playback_.wanted_time() != time ? ", but the run ends before that"
                                                     : ""));
}

void Session::continue_search() {
  if (!search_) return;
  // Whoever has moved on no longer wants the answer.
  if (playback_.playing() || playback_.wanted_time() != time_) return search_.reset();
  try {
    for (int read = 0; search_->proceed(); ++read) {
      if (read == kStretchesOfFrame) return;
    }
    if (search_->found()) {
      stepped_to_ = search_->found();
      playback_.seek(stepped_to_->time);
    } else if (search_->backwards()) {
      tell("No earlier event");
    } else {
      tell(playback_.span().growing ? "No later event so far" : "No later event");
    }
  } catch (const IoError& error) {
    tell(error.what());
  }
  search_.reset();
}

void Session::look_up_event(bool at_rest) {
  const std::uint64_t number = main_->replay() != nullptr ? event_number() : 0;
  if (number == looked_up_) return;
  event_.reset();
  looked_up_ = 0;
  const bool stepped = stepped_to_ && stepped_to_->time == time_;
  if (!at_rest && !stepped && main_->scene().bodies.size() > kFewBodies) return;
  looked_up_ = number;
  if (!event_cursor_) event_cursor_.emplace(main_->feed());
  try {
    event_ = replay_event(main_->feed(), *event_cursor_, number);
  } catch (const IoError&) {  // NOLINT(bugprone-empty-catch)
    // The event lies in a damaged part, before the time shown.
  }
}

void Session::go_to_parting() {
  if (!other_) return tell("Open two traces to compare them: carom view A B");
  if (parting_search_) return;
  const auto here = std::ranges::find(parting_points_, time_, &PartingPoint::time);
  if (parting_points_.end() - here > 1) return show_parting(*(here + 1));
  try {
    parting_search_ =
        std::make_unique<PartingSearch>(main_->feed().duplicate(), other_->feed().duplicate());
  } catch (const std::runtime_error& error) {
    tell(error.what());
  }
}

void Session::collect_parting() {
  if (!parting_search_ || !parting_search_->done()) return;
  parting_points_ = parting_search_->points();
  tell(parting_search_->remark());
  parting_search_.reset();
  if (!parting_points_.empty()) show_parting(parting_points_.front());
}

void Session::show_parting(const PartingPoint& point) {
  tell(point.description + (&point == &parting_points_.back() ? "" : ". Press D again for more."));
  playback_.pause();
  playback_.seek(point.time);
  if (point.number > 0) stepped_to_ = EventMark{point.number, point.time};
  if (point.body) select(point.body);
}

void Session::save(const std::string& path) {
  if (!main_->feed().temporary()) return tell("This run is in a trace already");
  if (saving_.valid()) return;
  try {
    saving_ = std::async(std::launch::async, [feed = main_->feed().duplicate(), path] {
      save_trace(*feed, path);
      return "Saved up to t = " + number_text(feed->end_time()) + " as " + path;
    });
  } catch (const std::runtime_error& error) {
    tell(error.what());
  }
}

void Session::collect_save() {
  if (!saving_.valid() || saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    return;
  }
  try {
    tell(saving_.get());
  } catch (const std::runtime_error& error) {
    tell(std::string("Not saved: ") + error.what());
  }
}

Game* Session::live_game() {
  const bool live =
      game_ && !game_->over() && !main_->states().empty() && time_ == playback_.span().end;
  return live ? game_.get() : nullptr;
}

void Session::tell(std::string message) {
  message_ = std::move(message);
  message_age_ = 0;
}

}  // namespace carom
