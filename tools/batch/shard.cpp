#include "tools/batch/shard.hpp"

#include <array>
#include <charconv>
#include <string>
#include <utility>

#include "core/base/errors.hpp"
#include "format/scene/source.hpp"

namespace carom {

Shard parse_shard(std::string_view text, std::string_view origin) {
  const auto read = [](std::string_view part, std::size_t& value) {
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), value);
    return error == std::errc{} && end == part.data() + part.size();
  };
  Shard shard;
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos || !read(text.substr(0, slash), shard.index) ||
      !read(text.substr(slash + 1), shard.count) || shard.index >= shard.count) {
    throw InputError(std::string(origin) + ": found " + excerpt(text) +
                     ", expected I/N with I from 0 to N - 1");
  }
  return shard;
}

Shard launcher_shard(const std::function<const char*(const char*)>& variable) {
  // MPI comes first: an mpirun inside a Slurm job inherits the job's variables.
  constexpr std::array<std::pair<const char*, const char*>, 5> kRankAndSize{{
      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
      {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
      {"PMI_RANK", "PMI_SIZE"},
      {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
      {"SLURM_PROCID", "SLURM_NTASKS"},
  }};
  // The script of an sbatch job has a rank and a count of tasks too, but it runs alone.
  const bool in_job_script = variable("SLURM_JOB_ID") && !variable("SLURM_STEP_ID");
  for (const auto& [rank, size] : kRankAndSize) {
    if (!variable(rank) || !variable(size)) continue;
    if (in_job_script && std::string_view(size) == "SLURM_NTASKS") break;
    return parse_shard(std::string(variable(rank)) + "/" + variable(size),
                       std::string(rank) + "/" + size);
  }
  return {};
}

}  // namespace carom
