#pragma once

#include "library/python/vector_caster.hpp"

// The header's structs of options, as dictionaries by the names of their members. A key that is
// left out keeps its default. An unknown key, or a value of the wrong type, throws carom::Error.

namespace carom::python {

[[nodiscard]] Scene::Settings settings_of(const pybind11::dict& keys);
[[nodiscard]] Scene::Gas gas_of(const pybind11::dict& keys);
[[nodiscard]] Measurement::Options options_of(const pybind11::dict& keys);
[[nodiscard]] Scene::Body body_of(const pybind11::dict& keys);
[[nodiscard]] pybind11::dict keys_of(Scene::Body body);

}  // namespace carom::python
