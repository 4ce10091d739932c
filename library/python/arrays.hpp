#pragma once

#include <pybind11/pybind11.h>

#include <cstddef>
#include <span>
#include <vector>

#include "carom/carom.hpp"

// NumPy's arrays, through Python and the buffer protocol alone. So one build serves any version of
// NumPy. All of this needs the interpreter's lock, unless it says otherwise.

namespace carom::python {

[[nodiscard]] pybind11::object array_of(std::span<const double> numbers);

/// Rows of x, y, vx and vy.
[[nodiscard]] pybind11::object array_of(std::span<const State> states);

/// From a C array of doubles with the rows x, y, vx, vy, radius and, if it has six columns, mass.
[[nodiscard]] std::vector<Scene::Body> discs_of(const pybind11::buffer& rows);

/// A structured array that is filled an event at a time.
class EventArray {
 public:
  explicit EventArray(std::size_t capacity);

  /// Takes the lock itself, and only to grow.
  void append(const Event& event);

  [[nodiscard]] pybind11::object finish();

 private:
  struct Row;

  void resize(std::size_t capacity);

  pybind11::object array_;
  Row* rows_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_;
};

}  // namespace carom::python
