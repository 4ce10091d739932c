#pragma once

#include <cstdint>
#include <optional>

#include <vector>

#include "core/engine/event_loop.hpp"
#include "core/state/census.hpp"

namespace carom {

/// The bodies of one tile, with copies of those in a halo around it. For a window of time it runs
/// the event loop on them alone, so near the halo's edge the copies go wrong.
///
/// From one window to the next it keeps only its members and their neighbour lists. It takes their
/// arcs from the whole each time, so a window that is given up leaves nothing to undo.
class Part {
 public:
  enum class Ending : std::uint8_t {
    done,
    overworked,
    entangled,  ///< An event was not simple, or would have ended the epoch.
  };

  /// A box that a body has been within for a while.
  struct Visit {
    Region region{};
    Slot body{};
  };

  /// What a run has come to. Bodies go by their slots in the whole.
  struct Account {
    Ending ending = Ending::entangled;
    double reached = 0;  ///< An offset.
    std::uint64_t work = 0;
    std::vector<Slot> own{};  ///< The places of its own bodies among its members.
    bool is_first = false;    ///< The lists had to be made for it.

    PartLog log{};
    std::optional<SlotArcs::Flights> flights{};  ///< Of its own bodies, once it is done.
    std::optional<Strain> strain{};

    std::vector<Visit> excursions{};  ///< Wherever its own bodies may have touched another tile.
    Region range = kNowhere;          ///< It holds all of those.
    std::vector<Slot> intruders{};    ///< The copies that may have touched its tile.
  };

  explicit Part(const Tile& tile) : tile_(tile) {}

  [[nodiscard]] const Tile& tile() const { return tile_; }
  [[nodiscard]] std::size_t size() const { return members_.size(); }

  /// In spacings of the bodies; 0 until it has members.
  [[nodiscard]] double halo() const { return spacings_; }

  /// Takes new members.
  void gather(const Bodies& bodies, const Census& census, double halo);

  /// Whether the bodies have moved so far since then that the halo has worn thin.
  [[nodiscard]] bool is_stale(const Bodies& bodies) const;

  /// Runs from the present of `whole`, which it only reads, up to the offset `until`. It gives up
  /// after `most_work` a body.
  void run(const EventLoop& whole, double until, double most_work);

  [[nodiscard]] const Account& account() const { return account_; }
  void forget_account() { account_ = {}; }

  /// Of two parts that are done: whether both have this body, with the same events and the same
  /// line after them.
  [[nodiscard]] bool agrees_with(const Part& other, Slot body) const;

  /// Gives its own bodies to `whole`. Threads may do so for different parts at once.
  void hand_over(const EventLoop& whole) const;

 private:
  void run_members(const EventLoop& whole, double until, double most_work);
  void note_stay(const World& world, const Stay& stay);
  [[nodiscard]] std::optional<Slot> find(Slot body) const;

  Tile tile_;
  double spacings_ = 0;
  double width_ = 0;           ///< Of the halo, in metres.
  std::vector<Slot> members_;  ///< In rising order. Their places here are their slots in a run.
  std::vector<Vec2> origins_;  ///< Where a sample of them were when they were gathered.
  std::optional<NeighbourLists> lists_;
  Account account_;
};

}  // namespace carom
