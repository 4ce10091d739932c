#pragma once

#include <cstdint>
#include <sstream>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace carom::test {

/// Checks `property` on some seeds, which RapidCheck draws and prints on failure.
template <class Property>
void for_seeds(int count, Property property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  parameters.maxSuccess = count;
  parameters.disableShrinking = true;
  const auto result = rc::detail::checkTestable(
      [&] { property(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>())); },
      rc::detail::TestMetadata{}, parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

}  // namespace carom::test
