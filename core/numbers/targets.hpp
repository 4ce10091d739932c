#pragma once

// Comes before any Highway header. The kernels use operators on vectors, which SVE's lack, so those
// processors run NEON. SSSE3 without SSE4 is too rare to compile for.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
