#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>

#include "carom/carom.hpp"

/// A vector comes from any sequence of two numbers, and goes out as a tuple.
template <>
struct pybind11::detail::type_caster<carom::Vector> {
  PYBIND11_TYPE_CASTER(carom::Vector, const_name("tuple[float, float]"));

  bool load(handle source, bool convert) {
    make_caster<std::array<double, 2>> pair;
    if (!pair.load(source, convert)) return false;
    const auto& [x, y] = cast_op<std::array<double, 2>&>(pair);
    value = {x, y};
    return true;
  }

  static handle cast(carom::Vector vector, return_value_policy /*policy*/, handle /*parent*/) {
    return make_tuple(vector.x, vector.y).release();
  }
};
