#pragma once

#include <cstdint>
#include <functional>

#include "core/audit/energy.hpp"
#include "core/audit/findings.hpp"
#include "core/audit/run_parts.hpp"

namespace carom {

struct Audit {
  Findings findings{};
  EnergyBalance balance{};
  double allowed_drift = 0;          ///< In joules: what rounding and the tolerance can explain.
  std::uint64_t force_samples = 0;   ///< The arcs whose mutual gravity has been recomputed.
  std::uint64_t island_samples = 0;  ///< The islands whose forces or impulses have been looked for.
};

/// Checks a run against the laws of its scene, with none of the simulator's code for contacts or
/// forces: nothing overlaps or escapes at any moment, each event is lawful, forces hold what rests
/// or slides, a sample of arcs follows mutual gravity, the keyframes agree with what comes before
/// them, and energy is kept. `on_progress` is called now and then with the fraction done. The run
/// must reach time 0. Throws DamageError.
[[nodiscard]] Audit audit_run(std::span<const RunPart> parts,
                              const std::function<void(double)>& on_progress = {});

/// The same for a run of one engine.
[[nodiscard]] Audit audit_run(const ChunkSource& source, const Promise& promise,
                              const std::function<void(double)>& on_progress = {});

}  // namespace carom
