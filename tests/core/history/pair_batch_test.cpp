#include "core/history/pair_batch.hpp"

#include "core/history/implied.hpp"
#include "core/numbers/random.hpp"
#include "tests/core/every_target.hpp"

namespace carom {
namespace {

TEST(PairBatch, ImpliesTheMeetingOfTwoDiscsAlsoAcrossASeam) {
  const Scene scene{.world = {.size = {100, 100}, .boundary = Boundary::wrap},
                    .bodies = {{.position = {10, 50}, .velocity = {2, 0}, .radius = 2},
                               {.position = {22, 53}, .radius = 3},
                               {.position = {98, 20}, .velocity = {1, 0}, .radius = 1},
                               {.position = {3, 20}, .velocity = {-1, 0}, .radius = 1},
                               {.position = {50, 80}, .velocity = {-1, 0}, .radius = 1},
                               {.position = {55, 80}, .radius = 1}}};
  PairBatch batch{.size = 3, .firsts = {0, 2, 4}, .seconds = {1, 3, 5}};
  imply_meetings(scene.world, arcs_with_radii(scene), 8, batch);
  EXPECT_EQ(batch.offsets[0], (12.0 - 4) / 2);  // A triangle of 3, 4 and 5.
  EXPECT_EQ(batch.offsets[1], (5.0 - 2) / 2);
  EXPECT_EQ(batch.offsets[2], kInfinity);
}

TEST(PairBatch, GivesTheSameBitsOnEveryTarget) {
  Random random(1);
  const auto vector = [&](double size) {
    return Vec2{random.uniform(0, size), random.uniform(0, size)};
  };
  Scene scene{.world = {.size = {10, 10}, .boundary = Boundary::wrap}};
  PairBatch pairs{.size = PairBatch::kCapacity - 1};
  for (std::size_t k = 0; k < pairs.size; ++k) {
    pairs.firsts[k] = BodyId(2 * k);
    pairs.seconds[k] = BodyId(2 * k + 1);
    pairs.offsets[k] = random.uniform(0, 1);
    for (int side = 0; side < 2; ++side) {
      scene.bodies.push_back({.position = vector(10), .velocity = vector(1), .radius = 1.5});
    }
  }
  for (const std::size_t terms : {0U, 1U}) {
    expect_same_on_every_target([&] {
      Arcs arcs = arcs_with_radii(scene);
      arcs.open_epoch({.terms = std::vector<Vec2>(terms * arcs.size(), {0.1, -0.3}),
                       .terms_each = static_cast<std::uint32_t>(terms)});
      PairBatch batch = pairs;
      advance_all(arcs, batch);
      std::ranges::reverse(std::span(batch.seconds).first(batch.size - 1));
      imply_meetings(scene.world, arcs, 64, batch);
      std::vector<std::uint64_t> bits;
      append_bits(bits, std::span(batch.offsets).first(batch.size));
      append_bits(bits, std::span(arcs.lines().data(), arcs.size()));
      return bits;
    });
  }
}

}  // namespace
}  // namespace carom
