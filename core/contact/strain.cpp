#include "core/contact/strain.hpp"

#include <cmath>

#include "core/numbers/rough.hpp"
#include "core/state/part_log.hpp"

namespace carom {
namespace {

/// The count of solutions times the cube of an island's size, which is their cost, stays below
/// this.
constexpr double kSolutionBudget = Strain::kMostDirect * Strain::kMostDirect * Strain::kMostDirect;

/// That count halves in this many times sqrt(size / load).
constexpr double kHalfLife = 2;

}  // namespace

Strain::Strain(const Bodies& part, const Strain& whole) : bodies_(&part), is_part_(true) {
  if (!whole.counts_collisions()) return;
  rattles_.reserve(part.size());
  for (const BodyId id : part.arcs().ids()) rattles_.push_back(whole.rattles_[id]);
}

void Strain::grow() {
  const std::span<const Body> added = bodies_->roster().subspan(known_);
  known_ = bodies_->size();
  if (!rattles_.empty() || is_dissipative(bodies_->world(), added)) rattles_.resize(known_);
  if (!solutions_.empty()) solutions_.resize(known_);
}

double Strain::solutions(Slot body, double load) const {
  if (solutions_.empty()) return 0;
  const Tally& tally = solutions_[key_of(body)];
  const double halvings =
      (time() - tally.time) * std::sqrt(load / bodies_->contact_size(body)) / kHalfLife;
  return halvings < 20 ? tally.count * rough_exp2(-std::max(halvings, 0.0)) : 0;
}

void Strain::note_solution(Slot body, double load, double cost) {
  if (is_part_) throw Entangled();
  if (solutions_.empty()) solutions_.resize(bodies_->size());
  solutions_[key_of(body)] = {solutions(body, load) + cost, time()};
}

bool Strain::affords(Slot body, double load, std::size_t size, double times) const {
  const auto count = static_cast<double>(size);
  return size <= kMostDirect && times * solutions(body, load) <
                                    std::min(kMostOfFew, kSolutionBudget / (count * count * count));
}

void Strain::transfer(Archive& archive) {
  bool has_solutions = !solutions_.empty();
  archive.transfer(has_solutions, false, true);
  solutions_.resize(has_solutions ? bodies_->size() : 0);
  for (std::vector<Tally>* tallies : {&rattles_, &solutions_}) {
    for (Tally& tally : *tallies) archive.transfer(tally.count);
    for (Tally& tally : *tallies) archive.transfer(tally.time);
  }
}

}  // namespace carom
