#include "library/python/arrays.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace carom::python {
namespace {

namespace py = pybind11;

template <class... Arguments>
py::object empty_array(const Arguments&... arguments) {
  return py::module_::import("numpy").attr("empty")(arguments...);
}

template <class Item>
Item* items_of(const py::object& array) {
  return static_cast<Item*>(py::buffer(array).request(/*writable=*/true).ptr);
}

/// As NumPy holds text. `text` is ASCII.
template <std::size_t kLength>
void write_text(std::string_view text, std::array<char32_t, kLength>& field) {
  field = {};
  std::ranges::copy(text.substr(0, kLength), field.begin());
}

}  // namespace

py::object array_of(std::span<const double> numbers) {
  py::object array = empty_array(numbers.size());
  std::ranges::copy(numbers, items_of<double>(array));
  return array;
}

py::object array_of(std::span<const State> states) {
  static_assert(sizeof(State) == 4 * sizeof(double));
  py::object array = empty_array(py::make_tuple(states.size(), 4));
  std::ranges::copy(states, items_of<State>(array));
  return array;
}

std::vector<Scene::Body> discs_of(const py::buffer& rows) {
  const py::buffer_info array = rows.request();
  const auto columns = static_cast<std::size_t>(array.shape.at(1));
  const std::span numbers(static_cast<const double*>(array.ptr),
                          static_cast<std::size_t>(array.size));
  std::vector<Scene::Body> discs;
  discs.reserve(numbers.size() / columns);
  for (std::size_t first = 0; first < numbers.size(); first += columns) {
    const std::span<const double> row = numbers.subspan(first, columns);
    Scene::Body& disc = discs.emplace_back(Scene::Body::disc({row[0], row[1]}, row[4]));
    disc.velocity = {row[2], row[3]};
    if (columns > 5) disc.mass = row[5];
  }
  return discs;
}

/// The layout of `carom._values.EVENT_DTYPE`.
struct EventArray::Row {
  std::int64_t number;
  double time;
  std::array<char32_t, 8> kind;
  std::int64_t first;
  std::int64_t second;
  std::array<char32_t, 6> wall;
  Vector point;
  Vector impulse;
};

// Plain bytes until the end, since NumPy would fill an array with text in it with zeros first.
EventArray::EventArray(std::size_t capacity)
    : array_(empty_array(capacity * sizeof(Row), "u1")),
      rows_(items_of<Row>(array_)),
      capacity_(capacity) {}

void EventArray::append(const Event& event) {
  if (size_ == capacity_) {
    const py::gil_scoped_acquire lock;
    resize(2 * capacity_ + 1);
  }
  Row& row = rows_[size_++];
  row.number = static_cast<std::int64_t>(event.number);
  row.time = event.time;
  write_text(event.kind, row.kind);
  row.first = static_cast<std::int64_t>(event.first);
  row.second = event.second ? static_cast<std::int64_t>(*event.second) : -1;
  write_text(event.wall, row.wall);
  row.point = event.point;
  row.impulse = event.impulse;
}

py::object EventArray::finish() {
  resize(size_);
  return array_.attr("view")(py::module_::import("carom._values").attr("EVENT_DTYPE"));
}

void EventArray::resize(std::size_t capacity) {
  array_.attr("resize")(capacity * sizeof(Row), py::arg("refcheck") = false);
  rows_ = items_of<Row>(array_);
  capacity_ = capacity;
}

}  // namespace carom::python
