#include "core/gravity/moving_sources.hpp"

#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "core/gravity/split_sources.hpp"
#include "core/numbers/random.hpp"
#include "tests/core/every_target.hpp"

namespace carom {
namespace {

/// A source on a parabola that began at its own time.
struct Mover {
  [[nodiscard]] Vec2 at(double offset) const {
    const double time = offset - line.since;
    return line.position + (line.velocity + bend * time) * time;
  }

  Line line;
  Vec2 bend;
  double strength = 0;
};

constexpr double kPresent = 0.125;

/// About 1 m apart and at 0.1 m/s. Every seventh repels.
std::vector<Mover> random_movers(std::uint32_t count) {
  Random random(count);
  const auto columns = static_cast<std::uint32_t>(std::sqrt(count)) + 1;
  std::vector<Mover> movers(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t row = i / columns;
    Mover& mover = movers[i];
    mover.line.position =
        Vec2{static_cast<double>(i % columns), static_cast<double>(row)} + random.direction() * 0.2;
    mover.line.velocity = random.direction() * 0.1;
    mover.line.since = (i % 3) / 16.0;
    mover.bend = random.direction() * 0.05;
    mover.strength = random.uniform(0.5, 1) * (i % 7 == 3 ? -1 : 1);
  }
  return movers;
}

MovingSources sources_of(const std::vector<Mover>& movers, double softening) {
  MovingSources sources;
  sources.reset(static_cast<std::uint32_t>(movers.size()), softening, 0);
  for (std::uint32_t place = 0; place < movers.size(); ++place) {
    const Mover& mover = movers[place];
    sources.set_arc(place, mover.strength, mover.line, {}, {&mover.bend, 1});
  }
  sources.move_to(kPresent);
  return sources;
}

/// How far a series is from Newton's law, `time` after the present.
double error_of(const Pull& pull, const std::vector<Mover>& movers, double softening,
                std::uint32_t target, double time) {
  Vec2 error{};
  for (std::uint32_t k = pull.count; k-- > 0;) error = error * time + pull.terms[k];
  for (const Mover& mover : movers) {
    if (&mover == &movers[target]) continue;
    const Vec2 way = mover.at(kPresent + time) - movers[target].at(kPresent + time);
    error -= way * (mover.strength / std::pow(dot(way, way) + softening * softening, 1.5));
  }
  return length(error);
}

TEST(MovingSources, GiveTheSeriesOfNewtonsLawToTheErrorAskedFor) {
  constexpr double kStep = 0.1;
  for (const std::uint32_t count : {2U, 7U, 8U, 9U, 50U}) {
    const std::vector<Mover> movers = random_movers(count);
    for (const double softening : {0.0, 0.5}) {
      const MovingSources sources = sources_of(movers, softening);
      for (std::uint32_t target = 0; target < count; ++target) {
        const Pull fine = sources.pull({target, kStep, 1e-15});
        const Pull coarse = sources.pull({target, kStep, 1e-6});
        EXPECT_LT(error_of(fine, movers, softening, target, kStep), 1e-13);
        EXPECT_LT(error_of(coarse, movers, softening, target, kStep), 1e-5);
        EXPECT_LT(coarse.count, fine.count);
      }
    }
  }
}

TEST(MovingSources, SayWhenASeriesIsCutOff) {
  const MovingSources sources = sources_of(random_movers(9), 0);
  EXPECT_FALSE(sources.pull({4, 0.01, 1e-12}).is_cut_off);
  const Pull cut = sources.pull({4, 0.01, 1e-12, 3});
  EXPECT_TRUE(cut.is_cut_off);
  EXPECT_EQ(cut.count, 3U);
}

TEST(MovingSources, GivesTheSameBitsOnEveryTarget) {
  const std::vector<Mover> movers = random_movers(37);
  expect_same_on_every_target([&] {
    const MovingSources sources = sources_of(movers, 0.01);
    std::vector<std::uint64_t> bits;
    for (std::uint32_t target = 0; target < movers.size(); ++target) {
      append_bits(bits, sources.pull({target, 0.1, 1e-11}).terms);
    }
    return bits;
  });
}

TEST(SplitSources, GiveTheSeriesOfNewtonsLawToTheErrorAskedFor) {
  constexpr std::uint32_t kCount = 8000;
  constexpr double kNegligible = 1e-6;
  std::vector<Mover> movers = random_movers(kCount);
  movers[100].strength = 1000;             // Too heavy for the multipole method,
  movers[200].line.velocity = {300, 100};  // and too fast.
  const auto split = SplitSources::of(sources_of(movers, 0),
                                      {.targets = kCount, .step = 0.1, .negligible = kNegligible});
  ASSERT_TRUE(split.has_value());
  const double step = std::min(0.001, split->span());
  EXPECT_FALSE(split->pull({100, step, kNegligible}).has_value());
  EXPECT_FALSE(split->pull({200, step, kNegligible}).has_value());
  int checked = 0;
  for (std::uint32_t target = 0; target < kCount; target += 97) {
    const std::optional<Pull> pull = split->pull({target, step, kNegligible});
    if (!pull || pull->is_cut_off) continue;
    EXPECT_LT(error_of(*pull, movers, 0, target, step) * step, kNegligible) << target;
    ++checked;
  }
  EXPECT_GT(checked, 60);
}

TEST(SplitSources, AreNotWorthItForFewTargets) {
  const MovingSources sources = sources_of(random_movers(8000), 0);
  EXPECT_FALSE(SplitSources::of(sources, {.targets = 10, .step = 0.1, .negligible = 1e-6}));
}

}  // namespace
}  // namespace carom
