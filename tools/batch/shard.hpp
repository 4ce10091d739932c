#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace carom {

/// One process's share of a list: the items whose position is `index` modulo `count`.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;

  friend bool operator==(Shard, Shard) = default;
};

/// Reads `I/N`. Throws InputError that begins with `origin`.
[[nodiscard]] Shard parse_shard(std::string_view text, std::string_view origin);

/// The share that an MPI launcher or Slurm's srun has given this process; all, without one.
/// `variable` is `getenv`, or stands in for it.
[[nodiscard]] Shard launcher_shard(const std::function<const char*(const char*)>& variable);

}  // namespace carom
