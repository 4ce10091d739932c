#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

namespace carom {

// What differs between Linux and other POSIX systems. No other file makes a call that only Linux
// has, and each function here has a plain meaning elsewhere.

/// Asks the system to back memory that has not been touched yet with huge pages, where it has them.
/// They take fewer faults to fill, and far fewer misses of the address cache to read at random.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Has the heap keep what is freed and start on huge pages, which spares a short process most of
/// its page faults. It changes the whole process, so it belongs in `main` and not in the library.
void prepare_heap();

/// The file of the running program, where the system tells it.
[[nodiscard]] std::optional<std::string> program_file();

/// The ends of a new pipe, for reading and for writing. A child process does not inherit them.
/// Throws IoError.
[[nodiscard]] std::array<int, 2> private_pipe();

/// This process's variables, as `posix_spawn` takes them.
[[nodiscard]] char** environment();

}  // namespace carom
