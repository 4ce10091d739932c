#pragma once

#include <cstddef>
#include <vector>

#include "core/base/platform.hpp"

namespace carom {

/// `reserve`, for a table that may be large and is read at random.
template <class T>
void reserve_table(std::vector<T>& table, std::size_t count) {
  if (count <= table.capacity()) return;
  table.reserve(count);
  prefer_huge_pages(table.data(), count * sizeof(T));
}

}  // namespace carom
