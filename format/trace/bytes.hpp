#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace carom {

static_assert(std::endian::native == std::endian::little,
              "Traces are little-endian, and their numbers are copied as they lie in memory.");

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

}  // namespace carom
