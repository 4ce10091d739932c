#include "core/gravity/split_sources.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/parallel.hpp"
#include "core/numbers/quantile.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

/// The span is so short that no more than this share of the sources turn too sharply for it.
constexpr double kRoughShare = 0.03;

/// A source with more than this share of all strength would set the error of the expansions.
constexpr double kHeavyShare = 1.0 / 256;

/// In radii of its leaf: how far a source may move, and how near it can be to one that it is far
/// from.
constexpr double kMostDrift = 0.15;
constexpr double kLeastDistance = 3;

/// Relative errors of the far field: to learn its size, and for a tentative series.
constexpr double kSurveyError = 1e-2;
constexpr double kTentativeError = 1e-4;

/// The share of the negligible that the rms error of the far field may have.
constexpr double kFieldShare = 0.5;

// Costs, in those of one pair's series. The first two are for each of a plan's `least_count`.
constexpr double kNearPairs = 0.6;
constexpr double kFarPairs = 0.5;  ///< For each source, whether it is a target or not.
constexpr double kSplitPairs = 200;

/// Of a target's pull.
double pairs_for(const MultipolePlan& plan, double sources, double targets, double rough) {
  const auto size = static_cast<double>(plan.least_count);
  return kNearPairs * size + 2 * rough + (kSplitPairs + kFarPairs * size) * sources / targets;
}

/// The share of t^power, on [0, 1], that is in Chebyshev's polynomial of the given degree.
constexpr double chebyshev_share(std::size_t power, std::size_t degree) {
  if (power < degree) return 0;
  double share = 2;
  for (std::size_t n = 0; n < degree; ++n) share /= 4;
  for (std::size_t n = degree + 1; n <= power; ++n) {
    share *=
        static_cast<double>(n * (2 * n - 1)) / static_cast<double>(2 * (n - degree) * (n + degree));
  }
  return share;
}

}  // namespace

/// The present arcs of the sources, as seen by one who moves with their mean.
class SplitSources::Paths {
 public:
  explicit Paths(const MovingSources& sources) : sources_(sources) {
    const auto count = static_cast<double>(sources.size());
    for (std::uint32_t place = 0; place < sources.size(); ++place) {
      origin_ += sources.coefficient(place, 0) / count;
      velocity_ += sources.coefficient(place, 1) / count;
      strengths_.push_back(sources.strength(place));
      total_strength_ += std::abs(strengths_.back());
    }
  }

  [[nodiscard]] std::span<const double> strengths() const { return strengths_; }

  [[nodiscard]] Vec2 position(std::uint32_t place, double time) const {
    Vec2 moved{};
    for (std::size_t power = kMaxSourceTerms + 1; power > 0 && time > 0; --power) {
      moved = (moved + coefficient(place, power)) * time;
    }
    return (sources_.coefficient(place, 0) - origin_) + (sources_.residue(place) + moved);
  }

  /// For how long a source stays in its leaf, and the polynomial follows its pull.
  [[nodiscard]] double smooth_span(std::uint32_t place, double radius, double negligible) const {
    const double strength = std::abs(strengths_[place]);
    if (strength > kHeavyShare * total_strength_ || radius == 0) return 0;
    constexpr std::size_t kDegree = kNodes.size() - 1;
    const double distance = kLeastDistance * radius;
    const double log_drift = rough_log2(kMostDrift * radius);
    const double log_wobble =
        rough_log2(negligible * kDegree / (2 * strength) * distance * distance * distance);
    double log_span = kInfinity;
    for (std::size_t power = 1; power <= kMaxSourceTerms + 1; ++power) {
      const double size = max_norm(coefficient(place, power));
      if (size == 0) continue;
      const auto n = static_cast<double>(power);
      log_span = std::min(log_span, (log_drift - rough_log2(size)) / n);
      if (power < kDegree) continue;
      log_span = std::min(
          log_span, (log_wobble - rough_log2(size * chebyshev_share(power, kDegree))) / (n + 1));
    }
    return rough_exp2(log_span);
  }

 private:
  [[nodiscard]] Vec2 coefficient(std::uint32_t place, std::size_t power) const {
    return sources_.coefficient(place, power) - (power == 1 ? velocity_ : Vec2{});
  }

  const MovingSources& sources_;
  Vec2 origin_{};
  Vec2 velocity_{};
  std::vector<double> strengths_;
  double total_strength_ = 0;
};

bool SplitSources::may_pay(std::size_t sources, std::size_t targets) {
  const auto count = static_cast<double>(sources);
  return 2 * pairs_for(plan_multipole(kTentativeError), count, static_cast<double>(targets), 0) <
         count;
}

double SplitSources::typical_pairs(double sources, double relative_error) {
  return pairs_for(plan_multipole(relative_error), sources, sources, kRoughShare * sources);
}

double SplitSources::typical_span(double radius, double speed, double acceleration) {
  const double drift = kMostDrift * radius;
  return drift > 0 ? std::min(drift / speed, std::sqrt(2 * drift / acceleration)) : 0;
}

std::optional<SplitSources> SplitSources::of(const MovingSources& sources,
                                             const SplitRequest& request) {
  const std::uint32_t count = sources.size();
  const Paths paths(sources);
  std::vector<Vec2> positions(count);
  for (std::uint32_t place = 0; place < count; ++place) positions[place] = paths.position(place, 0);
  FarField tree({positions, paths.strengths(), sources.softening()});

  SplitSources split;
  split.is_tentative_ = request.is_tentative;
  split.members_.resize(count);
  const std::size_t rough = split.mark_rough(paths, tree, request);
  std::vector<double> strengths(count);
  for (std::uint32_t place = 0; place < count; ++place) {
    strengths[place] = split.members_[place].is_rough ? 0 : paths.strengths()[place];
  }

  double squares = 0;
  for (const Vec2 pull :
       tree.sum(positions, strengths, plan_multipole(kSurveyError)).accelerations) {
    squares += length_squared(pull);
  }
  const double typical = std::sqrt(squares / count);
  const double step = std::min(request.step, split.span_);
  const double wanted =
      request.is_tentative ? kTentativeError : kFieldShare * request.negligible / (typical * step);
  const MultipolePlan plan = plan_multipole(wanted);
  const double pairs =
      pairs_for(plan, count, static_cast<double>(request.targets), static_cast<double>(rough));
  const double shortening = request.is_tentative ? 1 : request.step / step;
  if (!(step > 0 && plan.relative_error <= wanted && pairs * shortening < count)) {
    return std::nullopt;
  }
  split.pairs_ = static_cast<std::size_t>(pairs);
  split.field_error_ = plan.relative_error * typical;
  split.sample(paths, tree, strengths, plan);
  split.arrange(sources, tree);
  return split;
}

std::optional<Pull> SplitSources::pull(PullRequest request) const {
  const Member& member = members_[request.target];
  if (member.is_rough) return std::nullopt;

  // Newton's divided differences, and from them the coefficients of the powers.
  constexpr std::size_t kDegree = kNodes.size() - 1;
  std::array far = member.far;
  for (std::size_t level = 1; level <= kDegree; ++level) {
    for (std::size_t k = kDegree; k >= level; --k) {
      far[k] = (far[k] - far[k - 1]) / (kNodes[k] - kNodes[k - level]);
    }
  }
  for (std::size_t node = kDegree; node-- > 0;) {
    for (std::size_t k = node; k < kDegree; ++k) far[k] -= far[k + 1] * kNodes[node];
  }
  const double wobble = max_norm(far[kDegree]) * chebyshev_share(kDegree, kDegree) / kDegree;
  const double error = std::max(wobble * span_, field_error_ * request.step);
  if (!is_tentative_ && !(error <= request.negligible)) return std::nullopt;

  request.target = member.place;
  Pull pull = arranged_.pull(request, near_blocks_[member.leaf]);
  const std::uint32_t count = std::min<std::uint32_t>(kNodes.size(), request.most_terms);
  double per_power = 1;
  for (std::uint32_t k = 0; k < count; ++k, per_power /= span_) pull.terms[k] += far[k] * per_power;
  pull.count = std::max(pull.count, count);
  pull.is_cut_off |= is_tentative_ || count < kNodes.size();
  pull.gradient += member.gradient;
  return pull;
}

/// Chooses the span, and returns how many sources are too rough for it.
std::size_t SplitSources::mark_rough(const Paths& paths, const FarField& tree,
                                     const SplitRequest& request) {
  for (std::uint32_t leaf = 0; leaf < tree.leaves().size(); ++leaf) {
    for (const Particle& particle : tree.leaves()[leaf].particles) {
      members_[particle.index()].leaf = leaf;
    }
  }
  std::vector<double> spans(members_.size());
  parallel_for_each(static_cast<std::uint32_t>(spans.size()), [&](std::uint32_t place) {
    spans[place] =
        paths.smooth_span(place, tree.leaves()[members_[place].leaf].radius, request.negligible);
  });
  std::vector<double> positive = spans;
  std::erase_if(positive, [](double span) { return !(span > 0); });
  span_ = positive.empty() ? 0 : std::min(1.5 * request.step, quantile(positive, kRoughShare));

  std::size_t rough = 0;
  for (std::size_t place = 0; place < spans.size(); ++place) {
    members_[place].is_rough = !(spans[place] >= span_);
    rough += members_[place].is_rough ? 1 : 0;
  }
  return rough;
}

void SplitSources::sample(const Paths& paths, FarField& tree, std::span<const double> strengths,
                          const MultipolePlan& plan) {
  const auto count = static_cast<std::uint32_t>(members_.size());
  std::vector<Vec2> positions(count);
  for (std::size_t node = 0; node < kNodes.size(); ++node) {
    parallel_for_each(count, [&](std::uint32_t place) {
      positions[place] = paths.position(place, members_[place].is_rough ? 0 : kNodes[node] * span_);
    });
    const Field field = tree.sum(positions, strengths, plan);
    for (std::uint32_t place = 0; place < count; ++place) {
      members_[place].far[node] = field.accelerations[place];
      if (node == 0) members_[place].gradient = field.gradients[place];
    }
  }
}

void SplitSources::arrange(const MovingSources& sources, const FarField& tree) {
  constexpr auto kSize = static_cast<std::uint32_t>(SourceBlock::kSize);
  std::uint32_t next = 0;
  std::vector<std::uint32_t> starts;  // The first block of each leaf, and the end of the last.
  const auto close_block = [&] {
    starts.push_back((next + kSize - 1) / kSize);
    next = starts.back() * kSize;
  };
  const auto place_members = [&](const FarField::Leaf& leaf, bool rough) {
    for (const Particle& particle : leaf.particles) {
      Member& member = members_[particle.index()];
      if (member.is_rough == rough) member.place = next++;
    }
  };
  for (const FarField::Leaf& leaf : tree.leaves()) place_members(leaf, true);
  close_block();
  for (const FarField::Leaf& leaf : tree.leaves()) {
    place_members(leaf, false);
    close_block();
  }
  std::vector<std::uint32_t> places(members_.size());
  std::ranges::transform(members_, places.begin(), &Member::place);
  arranged_ = sources.rearranged(places, next);

  for (std::uint32_t leaf = 0; leaf < tree.leaves().size(); ++leaf) {
    std::vector<std::uint32_t>& blocks = near_blocks_.emplace_back(starts[0]);
    std::iota(blocks.begin(), blocks.end(), 0U);
    const auto add = [&](std::uint32_t near) {
      for (std::uint32_t block = starts[near]; block < starts[near + 1]; ++block) {
        blocks.push_back(block);
      }
    };
    add(leaf);
    std::ranges::for_each(tree.leaves()[leaf].neighbours, add);
  }
}

}  // namespace carom
