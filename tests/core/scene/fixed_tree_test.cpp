#include "core/scene/fixed_tree.hpp"

#include <gtest/gtest.h>

#include "core/numbers/random.hpp"
#include "core/scene/penetration.hpp"
#include "tests/core/engine/runs.hpp"

namespace carom::test {
namespace {

TEST(FixedTree, FindsWhatALookAtEveryBodyFinds) {
  for (const Boundary boundary : {Boundary::open, Boundary::wrap}) {
    Random random(1);
    const auto anywhere = [&] { return Vec2{random.uniform(0, 100), random.uniform(0, 60)}; };
    const World world{.size = {100, 60}, .boundary = boundary};
    std::vector<Body> bodies{disc(anywhere())};
    for (int k = 0; k < 100; ++k) {
      bodies.push_back(segment({50, 30}, anywhere()));  // Many meet in one point.
      bodies.push_back(segment(anywhere(), anywhere()));
      bodies.push_back(fixed(disc(anywhere(), {}, 0.01 * random.log_uniform(500))));
      bodies.push_back(fixed(box(anywhere(), {0.1, 0.1 * random.log_uniform(300)})));
      bodies.back().collides = k % 10 != 0;
    }
    std::vector<BodyId> members;
    for (BodyId id = 0; id < bodies.size(); ++id) {
      if (bodies[id].fixed && bodies[id].collides) members.push_back(id);
    }
    FixedTree tree(world, bodies, members);
    const std::vector<Vec2> images = world_images(world);
    std::size_t found = 0;
    for (int search = 0; search < 300; ++search) {
      if (search == 150) tree.assign(members);
      if (const BodyId id(1 + random.bits() % 400); search > 150) {
        bodies[id].collides ? tree.erase(id) : tree.insert(id);
        bodies[id].collides = !bodies[id].collides;
      }
      const Vec2 centre = search % 50 == 0 ? Vec2{50, 30} : anywhere();
      const double radius = 1e-3 * random.log_uniform(1e4);
      std::vector<BodyId> wanted;
      for (BodyId id = 0; id < bodies.size(); ++id) {
        const auto reaches = [&](Vec2 image) {
          return distance_to(centre + image, bodies[id]) <= radius;
        };
        if (bodies[id].fixed && bodies[id].collides && std::ranges::any_of(images, reaches)) {
          wanted.push_back(id);
        }
      }
      ASSERT_TRUE(std::ranges::equal(tree.near(centre, radius), wanted)) << "search " << search;
      found += wanted.size();
    }
    EXPECT_GT(found, 1000U);
  }
}

}  // namespace
}  // namespace carom::test
