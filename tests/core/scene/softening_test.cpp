#include "core/scene/softening.hpp"

#include <gmock/gmock.h>

#include "core/engine/work_limit.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

/// Two point masses on a circular orbit. Their typical length is 1e9 / sqrt(2).
Scene binary() {
  return {.world = {.size = {1e9, 1e9}, .boundary = Boundary::open, .gravity_constant = 1},
          .bodies = {{.velocity = {0, -1}, .mass = 2e9},
                     {.position = {1e9, 0}, .velocity = {0, 1}, .mass = 2e9}}};
}

/// The message with which a run without end stops.
std::string failure_of(const Scene& scene, const MaxWork& max_work) {
  const Goal goal{.until = 1e300};
  Simulator simulator(std::make_shared<const Scene>(scene), nullptr);
  WorkLimit limit(scene, goal, max_work);
  try {
    while (limit.advance(simulator, goal) == Stop::work) {
    }
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(OneDigitText, IsWhatAUserWouldType) {
  for (const auto& [number, text] :
       std::initializer_list<std::pair<double, const char*>>{{5.2e7, "5e7"},
                                                             {0.96, "1"},
                                                             {320, "300"},
                                                             {0.3, "0.3"},
                                                             {0.049, "0.05"},
                                                             {1e-300, "1e-300"}}) {
    EXPECT_EQ(one_digit_text(number), text);
  }
}

TEST(Softening, IsAdvisedWherePointMassesMeet) {
  Scene scene = binary();
  for (Body& body : scene.bodies) body.velocity = {};
  EXPECT_THAT(failure_of(scene, {}),
              AllOf(HasSubstr("bodies 0 and 1"), EndsWith("with softening = 7e7")));
  EXPECT_THAT(failure_of(scene, {.gravity = {.softening = "blur"}}), EndsWith("with blur 7e7"));
}

TEST(Softening, ARefusalNamesOnlyWhatWouldCutTheWork) {
  Scene scene = binary();
  EXPECT_THAT(failure_of(scene, {1000}),
              EndsWith("with softening = 7e7, or with tolerance = 1e-6"));
  scene.world.softening = 7e7;
  EXPECT_THAT(failure_of(scene, {1000}), EndsWith("less work with tolerance = 1e-6"));
  scene.world.tolerance = 0.01;
  EXPECT_THAT(failure_of(scene, {1000}), EndsWith("lifts the limit"));

  Scene discs = binary();
  for (Body& body : discs.bodies) body.radius = 1e6;
  EXPECT_THAT(failure_of(discs, {1000}), EndsWith("less work with tolerance = 1e-6"));
}

}  // namespace
}  // namespace carom
