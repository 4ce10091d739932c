#pragma once

#include <cstdint>

#include "core/history/chunk.hpp"

namespace carom {

/// An unsealed trace is a byte for its format version and a row of these, each followed by its
/// message. It has no checksums and no compression, so a fuzzer's changes reach what lies behind
/// them.
struct UnsealedHead {
  std::uint16_t words = 0;  ///< The size of the message.
  std::uint16_t kind = 0;
  std::uint16_t number = 0;
  std::uint16_t inputs = 0;
  Progress progress{};
};

}  // namespace carom
