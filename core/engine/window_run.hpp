#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/engine/part.hpp"

namespace carom {

/// One try at a window of time: a part for each tile, run side by side.
///
/// Each part vouches for its tile. Any body that may have touched the tile, by the account of that
/// part or of the body's owner, must have done the same in both. If that holds everywhere, the
/// owners' accounts together are the serial run: the first event at which they strayed from it
/// would lie in some tile, whose part had all bodies there right until then, and agrees with their
/// owners.
class WindowRun {
 public:
  /// What it takes a part to set a body up, in units of work: for each window, and to list it.
  static constexpr double kSetUpWork = 0.6;
  static constexpr double kListWork = 1.6;

  struct Plan {
    double halo = 0;       ///< In spacings of the bodies.
    double until = 0;      ///< An offset.
    double most_work = 0;  ///< For each body of a part.
  };

  enum class Verdict : std::uint8_t {
    sound,
    overworked,  ///< Some part is.
    too_long,    ///< The parts disagree even with wide halos, or have run past a batch's notice.
    unfit,       ///< Only the whole can run this window.
  };

  /// Runs the parts, and again with a wider halo those that cannot vouch. It changes nothing in
  /// `whole`. Both must outlive this.
  WindowRun(const EventLoop& whole, std::span<Part> parts, const Plan& plan);
  WindowRun(const WindowRun&) = delete;
  WindowRun& operator=(const WindowRun&) = delete;
  ~WindowRun();

  [[nodiscard]] Verdict verdict() const { return verdict_; }

  /// Moves the whole on to the end of a sound window.
  void commit();

  /// Of this window alone.
  [[nodiscard]] const SplitReport& report() const { return report_; }
  [[nodiscard]] std::uint64_t listed() const { return listed_; }

  /// How long it would take so many threads, as a cost: the first run of each part, and the rest.
  [[nodiscard]] double first_path(std::size_t threads) const;
  [[nodiscard]] double mending_path(std::size_t threads) const;

  /// The share of the parts that began with new members.
  [[nodiscard]] double renewed_share() const { return renewed_share_; }

  /// The work a body and second of the busiest part; 0 if none has run.
  [[nodiscard]] double top_rate() const;

  /// The most bodies that a part owns.
  [[nodiscard]] std::size_t largest_tile() const;

 private:
  /// The costs of the parts that were run together.
  using Round = std::vector<double>;

  struct Turn {
    std::size_t tile = 0;
    double halo = 0;  ///< If above 0, the part gathers its members anew with this.
  };

  [[nodiscard]] Verdict run();
  [[nodiscard]] Verdict run_round(std::span<const Turn> turns);
  [[nodiscard]] std::vector<std::size_t> opponents_of(std::size_t tile) const;
  [[nodiscard]] std::vector<Turn> find_doubted() const;
  [[nodiscard]] Verdict count_events();

  const EventLoop* whole_;
  Plan plan_;
  std::span<Part> parts_;
  std::optional<Census> census_;  ///< Taken once a part needs new members.
  std::vector<Round> rounds_;
  SplitReport report_;
  std::uint64_t listed_ = 0;
  double renewed_share_ = 0;
  Pace pace_;                     ///< That of the whole, after the window.
  double epoch_end_ = kInfinity;  ///< As `pace_` asks for.
  Verdict verdict_;
};

}  // namespace carom
