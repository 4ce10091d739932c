#include "tools/batch/shard.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <string>

#include "core/base/errors.hpp"
#include "format/text/utf8.hpp"

namespace carom {
namespace {

/// Whether this process runs in the shell of `srun --pty`. That shell is rank 0 of several, but
/// nobody types the same command for the others.
bool in_slurm_shell(const Variables& variable) {
  if (variable("SLURM_PTY_PORT").empty() || variable("SLURM_PROCID") != "0") return false;
  // An srun from that shell passes SLURM_PTY_PORT on. Its rank 0 leads a process group, but not a
  // session as the shell does.
  const pid_t task = std::atoi(variable("SLURM_TASK_PID").c_str());
  const bool launched =
      task == getpid() || (task > 0 && getpgid(task) == task && getsid(task) != task);
  return !launched;
}

}  // namespace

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
                     ", expected I/N with I from 0 to N - 1; in a Slurm array, take "
                     "SLURM_ARRAY_TASK_MIN off the task's number");
  }
  return shard;
}

Shard launcher_shard(const Variables& variable) {
  // The script of an sbatch job has a rank and a count of tasks too, but it runs alone.
  const bool in_job_script = !variable("SLURM_JOB_ID").empty() && variable("SLURM_STEP_ID").empty();
  const bool in_shell = in_slurm_shell(variable);
  // `srun --mpi=pmi2` gives its shell PMI's variables too. MPICH's launcher sets one more.
  const bool pmi_of_shell = in_shell && variable("PMI_RANK") == "0" &&
                            variable("PMI_SIZE") == variable("SLURM_STEP_NUM_TASKS") &&
                            variable("MPI_LOCALRANKID").empty();
  struct Launcher {
    std::string rank;
    std::string size;
    bool counts = true;
  };
  // MPI comes first: an mpirun inside a Slurm job inherits the job's variables.
  const std::array<Launcher, 5> launchers{{
      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
      {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
      {"PMI_RANK", "PMI_SIZE", !pmi_of_shell},
      {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", !in_shell},
      {"SLURM_PROCID", "SLURM_NTASKS", !in_shell && !in_job_script},
  }};
  const auto found = std::ranges::find_if(launchers, [&](const Launcher& launcher) {
    return launcher.counts && !variable(launcher.rank).empty() && !variable(launcher.size).empty();
  });
  if (found == launchers.end()) return {};
  return parse_shard(variable(found->rank) + "/" + variable(found->size),
                     found->rank + "/" + found->size);
}

}  // namespace carom
