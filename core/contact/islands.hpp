#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/contact/island_series.hpp"
#include "core/contact/strain.hpp"
#include "core/state/change.hpp"

namespace carom {

/// How the members of a contact graph go on from now.
struct Settlement {
  struct Arc {
    Slot body{};
    Support support{};
    std::optional<Change> change{};  ///< Unset for a body that stays still.
  };

  std::vector<Change> impacts;  ///< They go first.
  std::vector<Arc> arcs;        ///< A body that flies on as it does is left out.
  /// The places of the members that are to be stepped as a pile instead.
  std::vector<std::uint32_t> piled;
  bool needs_steps = false;  ///< Some of those are too many, or have no direct solution.
  std::uint64_t work = 0;
};

/// Lasting contact, solved directly. Bodies that touch and neither close nor part are an island.
/// Its forces solve one problem, and give each member an arc.
class Islands {
 public:
  /// All must outlive this.
  Islands(const Bodies& bodies, const Loads& loads, Strain& strain)
      : bodies_(&bodies), loads_(&loads), strain_(&strain), series_(bodies, loads) {}

  /// For a graph in which nothing collides any more. `is_abrupt` is false if an arc has merely come
  /// to its end. The result is valid until the next call.
  [[nodiscard]] const Settlement& settle(const ContactGraph& graph, bool is_abrupt);

 private:
  /// A contact that may last.
  struct Candidate {
    Touch touch{};
    Joint joint{};
    double landing = 0;  ///< It is closed if it parts no faster than this.
    double noise = 0;
    double skimming = 0;  ///< As `ContactGraph::skimming_speed`.
  };

  void find_candidates(const ContactGraph& graph);
  void settle_island(const ContactGraph& graph, std::span<const std::uint32_t> places);
  [[nodiscard]] bool is_pressed() const;
  [[nodiscard]] bool solve(const ContactGraph& graph, double share_of_landing);
  [[nodiscard]] double stopped_speed(const Member& member) const;
  [[nodiscard]] Twist free_acceleration(std::uint32_t place) const;
  [[nodiscard]] Axes velocity_of(const Joint& joint) const;
  void pose_forces(double share_of_landing);
  void pose_drives(std::uint32_t place);
  [[nodiscard]] bool stop_closing(const ContactGraph& graph);
  [[nodiscard]] bool close_loaded();
  [[nodiscard]] double change_velocities();
  void hold();
  void release(const Member& member);

  const Bodies* bodies_;
  const Loads* loads_;
  Strain* strain_;
  bool is_abrupt_ = false;
  std::vector<Candidate> candidates_;  ///< Of the graph.
  std::vector<Candidate> own_;         ///< Of one island, between its own members.
  std::vector<std::uint32_t> places_in_island_;
  Components components_;
  Island island_;
  DirectSolver forces_;
  ContactProblem closing_;  ///< Of the small impulses that make the velocities fit the contacts.
  DirectSolver impulses_;
  IslandSeries series_;
  Settlement settlement_;
};

}  // namespace carom
