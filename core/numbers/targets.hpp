#pragma once

// Comes before any Highway header. The kernels use operators on vectors, which SVE's lack, so those
// processors run NEON. SSSE3 without SSE4 is too rare to compile for. AVX3_DL adds nothing that
// they use, and Highway 1.0.3 fails to compile where -march=native implies it.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
