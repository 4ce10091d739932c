#pragma once

#include <string>
#include <vector>

#include "core/audit/direct_sum.hpp"
#include "core/audit/findings.hpp"
#include "core/audit/scales.hpp"
#include "core/audit/stepping.hpp"
#include "core/numbers/random.hpp"

namespace carom {

/// Holds lines, parabolas and the kicks between epochs to a direct sum of mutual gravity, for a few
/// bodies at the start of every epoch. The sample is the same every time.
///
/// A parabola has the gravity of its start. A kick is the sum of three parts:
/// - after a parabola, half the change of gravity over it, times its length. If an event has
///   turned the body, the kick may differ from that by 16 times as much;
/// - after a line, the gravity over the part of it that its own kick did not cover;
/// - before a line that follows a line or a parabola, the gravity over the first half of it.
class LeapfrogAudit final : public RunObserver {
 public:
  /// `all` is the progress of the whole run. `tracker` must see each record before this does.
  LeapfrogAudit(const Scene& scene, const Progress& all, const SteppingTracker& tracker,
                const Scales& scales, Findings& findings);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;

  /// Judges the last epoch, which the end of the run has cut short.
  void finish(double end_time);

  /// How many arcs it has taken.
  [[nodiscard]] std::uint64_t samples() const { return samples_; }

 private:
  /// An epoch. It is judged at its end, when its length is known.
  struct Step {
    Stepping stepping = Stepping::none;
    DoubleDouble start{};
    double length = 0;
    double typical_speed = 0;
    double typical_kick = 0;  ///< The root mean square, as is the next.
    double typical_pull = 0;  ///< Of the mutual gravity in its parabolas.
    bool leads = false;       ///< Its kicks cover the first half of its planned length.
    bool is_cut = false;      ///< It may be shorter than planned.
    bool has_pile = false;    ///< It is one step of a pile, whatever the tolerance.
    double last_event = -1;   ///< An offset.

    [[nodiscard]] double lead() const { return leads ? length / 2 : 0; }
  };

  /// One body at the start of the present epoch.
  struct Sample {
    BodyId body{};
    SummedPull expected{};
    SummedPull found{};   ///< In its parabola.
    Vec2 found_before{};  ///< In its parabola of the epoch before.
    Vec2 kick{};
    double speed = 0;
    double coordinate = 0;
    bool was_turned = false;  ///< By an event in the epoch before.
    // The kick before a line that is cut short reaches too far, and the next makes up for that. So
    // the kicks of such epochs are judged by their sum, and the sample stays with the body.
    std::uint32_t kick_count = 0;
    Vec2 kicks_found{};
    Vec2 kicks_expected{};
    double kicks_allowed = 0;
    Vec2 expected_before{};
  };

  void start_afresh(const Arcs& arcs);
  void end_step(double length);
  void take_samples(const Epoch& epoch, const Arcs& arcs);
  void judge_parabola(const Sample& sample);
  void judge_length(const Sample& sample);
  void judge_kick(Sample& sample);

  /// The error of velocity that a coarse field and rounding may leave in the gravity of `time`.
  [[nodiscard]] double field_error(const Sample& sample, double time, double typical_change) const;

  /// How far past its middle the kick before a line may reach, where the body has this gravity.
  [[nodiscard]] double overreach(const Step& step, Vec2 gravity) const;

  /// The error that one epoch may add to the position of any one body.
  [[nodiscard]] double worst_error() const;

  void report(const Sample& sample, const std::string& fault);

  const Scene& scene_;
  const SteppingTracker& tracker_;
  const Scales& scales_;
  Findings& findings_;
  DirectSum sum_;
  double pairs_;           ///< That one sample an epoch sums over the whole run.
  bool is_recast_ = true;  ///< `moving_` is out of date.
  std::vector<BodyId> moving_;
  std::size_t sample_size_ = 0;
  Random random_{1};
  std::uint64_t samples_ = 0;
  Step before_;
  Step step_;
  std::vector<Sample> sampled_;
  std::vector<Vec2> pulls_;   ///< By index: the mutual gravity in the latest parabolas.
  std::vector<bool> turned_;  ///< By index: whether the body has had an event in this epoch.
};

}  // namespace carom
