#pragma once

#include <cstddef>
#include <vector>

namespace carom {

/// Asks the system to back memory that has not been touched yet with huge pages, where it has them.
/// They take fewer faults to fill, and far fewer misses of the address cache to read at random.
void prefer_huge_pages(void* start, std::size_t bytes);

/// `reserve`, for a table that may be large and is read at random.
template <class T>
void reserve_table(std::vector<T>& table, std::size_t count) {
  if (count <= table.capacity()) return;
  table.reserve(count);
  prefer_huge_pages(table.data(), count * sizeof(T));
}

}  // namespace carom
