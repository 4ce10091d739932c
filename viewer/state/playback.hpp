#pragma once

namespace carom {

/// The times that can be shown: from 0 to `end`.
struct Timespan {
  double end = 0;
  bool growing = false;  ///< More is on its way, so playback waits at the end and does not stop.
};

/// The clock of the viewer: which simulated time is shown, and how it moves.
class Playback {
 public:
  static constexpr double kSlowest = 1e-6;
  static constexpr double kFastest = 1e9;
  /// The wall time of one step by frame, in seconds.
  static constexpr double kFrame = 1.0 / 60;
  /// A frame that took longer counts as this long, so playback slows down instead of leaping.
  static constexpr double kLongestFrame = 1.0 / 20;

  void set_span(Timespan span);

  /// Moves on by `seconds` of wall time, if playing.
  void advance(double seconds);

  /// How far the span must reach for `advance(seconds)` not to have to wait.
  [[nodiscard]] double goal(double seconds) const;

  /// A time past a growing end is shown once the end has reached it; any other is clamped.
  void seek(double time);

  /// Pauses, and moves by `frames` frames of playback at the present speed.
  void step(int frames);

  /// Starts over from the far end if there is nothing left in that direction.
  void play(bool reverse = false);
  void pause() { playing_ = false; }

  /// Simulated seconds a second of wall time, clamped to the range above.
  void set_speed(double speed);

  /// Takes the next speed of the series 1, 2, 5, 10: up for a positive `direction`, else down.
  void shift_speed(int direction);

  void set_loop(bool loop) { loop_ = loop; }

  [[nodiscard]] double time() const { return time_ < span_.end ? time_ : span_.end; }

  /// Above `time()` while a seek waits for a growing end.
  [[nodiscard]] double wanted_time() const { return time_; }

  [[nodiscard]] Timespan span() const { return span_; }
  [[nodiscard]] double speed() const { return speed_; }
  [[nodiscard]] bool playing() const { return playing_; }
  [[nodiscard]] bool reverse() const { return reverse_; }
  [[nodiscard]] bool loop() const { return loop_; }

 private:
  [[nodiscard]] double stride(double seconds) const;

  Timespan span_{.end = 0, .growing = true};
  double time_ = 0;
  double speed_ = 1;
  bool playing_ = false;
  bool reverse_ = false;
  bool loop_ = false;
};

}  // namespace carom
