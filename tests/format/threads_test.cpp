// Neither the threads nor the parts of a run show in the bytes of its trace.

#include <gtest/gtest.h>

#include "format/recording.hpp"
#include "format/trace/stretch_codec.hpp"
#include "format/trace/waves.hpp"
#include "tests/core/engine/split_gases.hpp"
#include "tests/format/trace/support.hpp"
#include "tests/threads.hpp"

namespace carom::trace_test {
namespace {

using test::on_threads;

class Threads : public testing::Test {
 protected:
  Bytes recorded(const Scene& scene, double until, int threads, std::optional<ForcedSplit> split) {
    on_threads(threads, [&] {
      return record(std::make_shared<const Scene>(scene), path,
                    {.goal = {.until = until}, .simulator = {.split = split}});
    });
    return read_file(path);
  }

  void expect_same_bytes(const Scene& scene, double until, std::optional<ForcedSplit> split) {
    const Bytes serial = recorded(scene, until, 1, ForcedSplit{});
    for (const int threads : {1, 2, 3, 7}) {
      EXPECT_TRUE(recorded(scene, until, threads, split) == serial) << threads << " threads";
    }
  }

  TempFolder folder;
  std::string path = folder / "gas.carom";
};

TEST_F(Threads, WriteTheSameBytesOfALargeGas) {
  expect_same_bytes(generate_gas({.count = 20'000}), 2, std::nullopt);
}

TEST_F(Threads, WriteTheSameBytesWithAHaloThatIsTooThin) {
  expect_same_bytes(generate_gas({.count = 2000, .boundary = Boundary::wrap}), 4,
                    ForcedSplit{.parts = 7, .halo = 0.5});
}

TEST_F(Threads, WriteTheSameBytesWithABulletThatCrossesEveryPart) {
  expect_same_bytes(test::gas_with_bullet(Boundary::walls), 4, ForcedSplit{.parts = 3, .halo = 4});
}

TEST_F(Threads, WriteTheSameBytesWithAGiantOnABorder) {
  expect_same_bytes(test::gas_with_giant(), 2, ForcedSplit{.parts = 4});
}

TEST_F(Threads, ARunResumesOnAnotherNumberOfThem) {
  const Scene gas = generate_gas({.count = 9000, .area_fraction = 0.6});
  const Bytes unbroken = recorded(gas, 4.5, 1, std::nullopt);
  for (const auto& [first, second] : {std::pair{7, 1}, std::pair{2, 3}}) {
    recorded(gas, 4, first, std::nullopt);
    ASSERT_GT(std::ranges::count(TraceReader(path).chunks(), ChunkKind::keyframe, &ChunkInfo::kind),
              1);
    on_threads(second, [&, this] { return resume(path, {.goal = {.until = 4.5}}); });
    EXPECT_TRUE(read_file(path) == unbroken);
  }
}

// The writer's own thread has no more helpers than the machine has cores, so this goes round it.
TEST(Waves, EncodeAStretchAsOneThreadDoes) {
  Scene rough = generate_gas({.count = 33'000, .boundary = Boundary::wrap, .restitution = 0.9});
  rough.world.rotation = true;
  rough.world.gravity = {0, -0.01};
  for (Body& body : rough.bodies) body.friction = 0.2;
  rough.bodies[5] = test::fixed(test::disc(rough.bodies[5].position, {}, 0.5));
  for (const Scene& scene : {generate_gas({.count = 33'000}), rough}) {
    const test::Outcome run(scene, {.listed = 30'000});
    const auto encoded = [&](int threads) {
      return on_threads(threads, [&] {
        StretchContext context(scene);
        context.start_from(*run.trace.keyframe(0));
        Packer packer;
        std::vector<Bytes> chunks;
        for (std::size_t index = 1; index < run.trace.chunks().size(); ++index) {
          const std::shared_ptr<const Stretch> stretch = run.trace.stretch(index);
          EXPECT_EQ(suits_waves(stretch->events, context.arcs.size()), threads > 2);
          chunks.push_back(encode_stretch(*stretch, context, packer).bytes);
        }
        return chunks;
      });
    };
    const std::vector<Bytes> serial = encoded(1);
    for (const int threads : {2, 3, 7}) EXPECT_TRUE(encoded(threads) == serial) << threads;
  }
}

}  // namespace
}  // namespace carom::trace_test
