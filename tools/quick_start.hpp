#pragma once

namespace carom {

/// Spares a short process, such as one lookup, most of what it would spend on starting and on page
/// faults. It changes the whole process, so it belongs in `main` and not in the library.
void start_quickly();

}  // namespace carom
