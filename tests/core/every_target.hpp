#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <gtest/gtest.h>

#include "core/numbers/targets.hpp"
// It must come first.
#include <hwy/targets.h>

namespace carom {

/// Appends the bits of things made of doubles, in which 0 and -0 differ.
template <class Range>
void append_bits(std::vector<std::uint64_t>& bits, const Range& range) {
  const auto bytes = std::as_bytes(std::span(range));
  const std::size_t first = bits.size();
  bits.resize(first + bytes.size() / sizeof(std::uint64_t));
  if (!bytes.empty()) std::memcpy(&bits[first], bytes.data(), bytes.size());
}

/// Expects `compute()` to give the same on each Highway target that this processor has.
template <class Compute>
void expect_same_on_every_target(const Compute& compute) {
  const auto expected = compute();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(compute() == expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace carom
