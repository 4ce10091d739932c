#pragma once

#include <cstddef>
#include <functional>
#include <string>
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

/// Gives the value of an environment variable; empty if it is not set.
using Variables = std::function<std::string(const std::string& name)>;

/// The share that an MPI launcher or Slurm's srun has given this process; all, without one.
[[nodiscard]] Shard launcher_shard(const Variables& variable);

}  // namespace carom
