// One walk down the tree. Each cell inherits from its parent a local expansion and the cells that
// were too close for it. It adds those that are distant to the expansion, opens those larger than
// itself, and hands the rest on. A cell writes only to its own particles, so threads change
// nothing.
#include "core/gravity/multipole.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/gravity/cell.hpp"
#include "core/gravity/expansion.hpp"
#include "core/gravity/pairs.hpp"

namespace carom {
namespace {

/// Each keeps its error on even, clustered and softened crowds, and with masses far apart.
constexpr auto kPlans = std::to_array<MultipolePlan>({
    {2e-2, 4, 0.8, 48, 129},
    {1e-2, 4, 0.73, 48, 129},
    {5e-3, 4, 0.65, 48, 150},
    {1e-3, 6, 0.68, 48, 200},
    {3e-4, 8, 0.7, 64, 250},
    {1e-4, 10, 0.68, 56, 300},
    {2e-5, 11, 0.62, 64, 500},
    {1e-6, 13, 0.53, 64, 1200},
    {1e-7, 15, 0.49, 64, 1500},
    {1e-8, 16, 0.46, 64, 1800},
    {1e-10, 18, 0.41, 64, 3000},
    {1e-12, 20, 0.36, 64, 4500},
    {1e-13, 20, 0.32, 64, 5500},
});

/// A leaf meets a small cell of more particles than this one member at a time, not pair by pair.
constexpr std::size_t kCrowd = 16 * Block::kCapacity;

using Cells = std::vector<const Cell*>;

/// A list that takes or declines a cell without a branch, since the choice cannot be predicted.
class Pile {
 public:
  void make_room(std::size_t more) {
    if (cells_.size() <= size_ + more) cells_.resize(2 * (size_ + more) + 64);
  }
  void offer(const Cell* cell, bool wanted) {
    cells_[size_] = cell;
    size_ += wanted ? 1 : 0;
  }
  void clear() { size_ = 0; }
  [[nodiscard]] std::span<const Cell* const> cells() const { return {cells_.data(), size_}; }

 private:
  Cells cells_;
  std::size_t size_ = 0;
};

/// Where the sums go: to one of the two.
struct Sinks {
  const BlockSink* whole = nullptr;
  const LeafSink* distant = nullptr;
};

/// The walk of one thread.
class Walk {
 public:
  Walk(const MultipolePlan& plan, double softening, FieldOutput quantity, Sinks sinks)
      : plan_(plan), softening_(softening), quantity_(quantity), sinks_(sinks) {}

  /// `local` and `close` together account for every particle outside `cell`, as does `sibling`.
  void visit(const Cell& cell, LocalExpansion local, const Cells& close, const Cell* sibling) {
    queue_ = close;
    if (sibling != nullptr) queue_.push_back(sibling);
    const Cells handed_on = sort_out(cell, local);
    if (cell.is_leaf()) {
      Block block(cell.particles);
      if (sinks_.distant != nullptr) {
        add_local_forces(block, local);
        return (*sinks_.distant)(cell, block, neighbours_.cells());
      }
      finish(block, cell, local);
      if (!handed_on.empty()) add_crowds(block, handed_on);
      return (*sinks_.whole)(block);
    }
    const std::array<Cell, 2>& halves = *cell.halves;
    const auto visit_half = [&](Walk& walk, std::size_t half) {
      walk.visit(halves[half], narrowed(local, halves[half].as_target), handed_on,
                 &halves[1 - half]);
    };
    if (std::min(halves[0].particles.size(), halves[1].particles.size()) > kParticlesPerTask / 2) {
      parallel_for(2, [&](std::size_t half) {
        Walk walk(plan_, softening_, quantity_, sinks_);
        visit_half(walk, half);
      });
    } else {
      visit_half(*this, 0);
      visit_half(*this, 1);
    }
  }

 private:
  /// The errors due to the parts of a broad source partly cancel. Those due to one that is much
  /// smaller than the target, has its mass in one place or is softened do not, so it must be
  /// farther.
  [[nodiscard]] bool is_distant(const Circle& target, const Cell& cell) const {
    const Circle source = cell.as_source;
    const double larger = std::max(target.radius, source.radius);
    const double smaller = std::min(target.radius, source.radius);
    const double span =
        std::max(1.5 * larger + 0.5 * smaller, 2.4 * target.radius - 2 * cell.spread);
    const double squared =
        length_squared(target.centre - source.centre) + softening_ * softening_ / 2;
    return span * span <= plan_.opening * plan_.opening * squared;
  }

  /// Empties the queue into `local`, `neighbours_` and the cells returned.
  Cells sort_out(const Cell& target, LocalExpansion& local) {
    const Circle circle = target.as_target;
    const bool at_leaf = target.is_leaf();
    const std::size_t crowd = sinks_.whole != nullptr ? kCrowd : SIZE_MAX;
    const std::size_t most_opened = at_leaf ? crowd : 0;
    for (Pile* pile : {&distant_, &neighbours_, &handed_on_}) pile->clear();
    while (!queue_.empty()) {
      opened_.clear();
      for (Pile* pile : {&distant_, &neighbours_, &handed_on_, &opened_}) {
        pile->make_room(queue_.size());
      }
      Pile& close_leaves = at_leaf ? neighbours_ : handed_on_;
      for (const Cell* source : queue_) {
        if (source->strength == 0) continue;
        const bool distant = is_distant(circle, *source);
        const bool leaf = source->is_leaf();
        distant_.offer(source, distant);
        close_leaves.offer(source, !distant & leaf);
        opened_.offer(source, !distant & !leaf);
      }
      queue_.clear();
      for (const Cell* source : opened_.cells()) {
        if (source->particles.size() > most_opened && source->as_source.radius < circle.radius) {
          handed_on_.offer(source, true);
        } else {
          for (const Cell& half : *source->halves) queue_.push_back(&half);
        }
      }
    }
    add_distant_cells(local, distant_.cells(), softening_);
    return {handed_on_.cells().begin(), handed_on_.cells().end()};
  }

  /// Adds what `local`, `neighbours_` and a leaf's own particles do to them.
  void finish(Block& block, const Cell& leaf, const LocalExpansion& local) {
    const Circle circle = leaf.as_target;
    BlockBounds bounds{circle.centre, circle.radius, circle.radius, leaf.strength,
                       leaf.repulsion > 0};
    runs_.clear();
    for (const Cell* neighbour : neighbours_.cells()) {
      const Circle other = neighbour->as_source;
      runs_.push_back(neighbour->particles);
      bounds.reach = std::max(bounds.reach, max_norm(other.centre - circle.centre) + other.radius);
      bounds.strength += neighbour->strength;
      bounds.has_negative |= neighbour->repulsion > 0;
    }
    if (quantity_ == FieldOutput::potentials) {
      add_local_potentials(block, local);
      add_pair_potentials(block, runs_, softening_, 1);
      return;
    }
    add_local_forces(block, local);
    if (plan_.relative_error < kLeastSingleError ||
        !try_add_single_pair_forces(block, runs_, softening_, bounds, plan_.relative_error)) {
      add_pair_forces(block, runs_, softening_);
    }
  }

  /// To a sparse leaf no part of a crowd beside it is distant, but to each member most of it is.
  void add_crowds(Block& block, const Cells& crowds) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      Cell member;
      member.particles = block.particles.subspan(i, 1);
      member.strength = std::abs(block.particles[i].strength);
      member.repulsion = std::max(-block.particles[i].strength, 0.0);
      member.as_target.centre = block.particles[i].position;
      LocalExpansion local(member.as_target, plan_.order);
      queue_ = crowds;
      sort_out(member, local);  // No cell is smaller than a point, so none is handed on.
      Block one(member.particles);
      finish(one, member, local);
      block.acceleration_x[i] += one.acceleration_x[0];
      block.acceleration_y[i] += one.acceleration_y[0];
      block.gradient[i] += one.gradient[0];
      block.potential[i] += one.potential[0];
    }
  }

  const MultipolePlan& plan_;
  double softening_;
  FieldOutput quantity_;
  Sinks sinks_;
  Cells queue_;
  Pile distant_;
  Pile neighbours_;
  Pile handed_on_;
  Pile opened_;
  std::vector<std::span<const Particle>> runs_;
};

}  // namespace

MultipolePlan plan_multipole(double relative_error) {
  const auto* plan = std::ranges::find_if(
      kPlans, [&](const MultipolePlan& each) { return each.relative_error <= relative_error; });
  return plan != kPlans.end() ? *plan : kPlans.back();
}

void sum_by_multipoles(std::span<Particle> particles, double softening, const MultipolePlan& plan,
                       FieldOutput quantity, const BlockSink& sink) {
  const Cell root = build_tree(particles, plan.leaf_size, plan.order);
  Walk(plan, softening, quantity, {.whole = &sink})
      .visit(root, LocalExpansion(root.as_target, plan.order), {}, nullptr);
}

void sum_distant_forces(const Cell& root, double softening, const MultipolePlan& plan,
                        const LeafSink& sink) {
  Walk(plan, softening, FieldOutput::forces, {.distant = &sink})
      .visit(root, LocalExpansion(root.as_target, plan.order), {}, nullptr);
}

}  // namespace carom
