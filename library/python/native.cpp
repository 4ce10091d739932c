// carom._native: the installed header, call for call. The package's Python gives it names for its
// tuples, defaults and documentation. _native.pyi has its signatures.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <tuple>
#include <type_traits>
#include <utility>

#include "library/python/arrays.hpp"
#include "library/python/keys.hpp"

namespace carom::python {
namespace {

namespace py = pybind11;

/// Runs `call` without the interpreter's lock. A signal's handler runs meanwhile, and what that
/// raises ends the call.
template <class Call>
auto unlocked(Call call) {
  using Clock = std::chrono::steady_clock;
  // To wait for the lock more often would slow the call down beside a busy thread.
  constexpr std::chrono::milliseconds kPause{50};
  Clock::time_point checked = Clock::now();
  const ProgressHook hook([&](double) {
    if (Clock::now() < checked + kPause) return;
    const py::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    checked = Clock::now();
  });
  const py::gil_scoped_release release;
  return call();
}

/// An object that one thread at a time may use, among Python's threads. A callback may come back
/// in.
template <class Object>
class Guarded {
 public:
  explicit Guarded(Object object) : object_(std::move(object)) {}

  template <class Call>
  auto use(Call call) {
    return unlocked([&] {
      const std::scoped_lock lock(mutex_);
      return call(object_);
    });
  }

 private:
  Object object_;
  std::recursive_mutex mutex_;
};

/// How an argument comes from Python. A body's index may be any integer, so that a negative one
/// gets a message like any other that is wrong.
template <class Argument>
struct Given {
  using Type = std::remove_cvref_t<Argument>;
  static Type take(Type argument) { return argument; }
};
template <>
struct Given<std::size_t> {
  using Type = std::int64_t;
  static std::size_t take(std::int64_t body) {
    if (body >= 0) return static_cast<std::size_t>(body);
    throw Error(Error::Kind::input,
                "found body " + std::to_string(body) + ", expected one from 0 on");
  }
};

// How results go to Python.
template <class Result>
Result exported(Result result) {
  return result;
}
auto exported(const State& state) {
  return std::tuple(state.position.x, state.position.y, state.velocity.x, state.velocity.y);
}
auto exported(Trace::Rotation rotation) { return std::tuple(rotation.angle, rotation.spin); }
py::object exported(const std::vector<State>& states) { return array_of(states); }
py::dict exported(const Scene::Body& body) { return keys_of(body); }

py::object exported(const std::optional<World::Hit>& hit) {
  if (!hit) return py::none();
  return py::make_tuple(hit->body, hit->wall, hit->point, hit->normal, hit->distance);
}

py::tuple exported(const Measurement& measurement) {
  py::dict found = py::cast(measurement.values);
  for (const auto& [name, numbers] : measurement.columns) found[name.c_str()] = array_of(numbers);
  return py::make_tuple(found, measurement.warnings);
}

template <class Object, class Result, class... Arguments, class Method>
auto guarded_call(Method method) {
  return [method](Guarded<Object>& self, typename Given<Arguments>::Type... arguments) {
    const auto call = [&](Object& object) {
      return (object.*method)(Given<Arguments>::take(arguments)...);
    };
    if constexpr (std::is_void_v<Result>) {
      self.use(call);
    } else {
      return exported(self.use(call));
    }
  };
}

/// A method of `Object` as one of `Guarded<Object>`.
template <class Object, class Result, class... Arguments>
auto guarded(Result (Object::*method)(Arguments...)) {
  return guarded_call<Object, Result, Arguments...>(method);
}
template <class Object, class Result, class... Arguments>
auto guarded(Result (Object::*method)(Arguments...) const) {
  return guarded_call<Object, Result, Arguments...>(method);
}

/// Empty for None. `visit` must outlive the result, which takes the lock to call it.
std::function<bool(const Event&)> visitor_of(const py::object& visit) {
  if (visit.is_none()) return {};
  return [&visit](const Event& event) {
    const py::gil_scoped_acquire lock;
    return visit(event.number, event.time, event.kind, event.first, event.second, event.wall,
                 event.point, event.impulse)
        .cast<bool>();
  };
}

/// A message may quote a file's name or bytes, which need not be UTF-8.
py::object text_of(const std::string& message) {
  return py::bytes(message).attr("decode")("utf-8", "backslashreplace");
}

void raise_in_python(const Error& error) {
  const char* name = error.kind() == Error::Kind::input ? "InputError"
                     : error.kind() == Error::Kind::io  ? "IoError"
                                                        : "DamageError";
  PyErr_SetObject(py::module_::import("carom._errors").attr(name).ptr(),
                  text_of(error.what()).ptr());
}

Scene build_scene(const py::dict& keys, const std::vector<Scene::Body>& bodies) {
  const Scene::Settings settings = settings_of(keys);
  return unlocked([&] { return Scene::build(settings, bodies); });
}

void bind_scene(py::module_& module) {
  py::class_<Scene>(module, "Scene")
      .def_static(
          "load",
          [](const std::string& path) { return unlocked([&] { return Scene::load(path); }); })
      .def_static("parse",
                  [](const std::string& text, const std::string& name) {
                    return unlocked([&] { return Scene::parse(text, name); });
                  })
      .def_static("build",
                  [](const py::dict& settings, const std::vector<py::dict>& keys) {
                    std::vector<Scene::Body> bodies;
                    bodies.reserve(keys.size());
                    for (const py::dict& body : keys) bodies.push_back(body_of(body));
                    return build_scene(settings, bodies);
                  })
      .def_static("of_discs",
                  [](const py::dict& settings, const py::buffer& rows) {
                    return build_scene(settings, discs_of(rows));
                  })
      .def_static("gas",
                  [](const py::dict& keys) {
                    return unlocked([gas = gas_of(keys)] { return Scene::gas(gas); });
                  })
      .def("body_count", &Scene::body_count)
      .def("warnings",
           [](const Scene& scene) {
             py::list texts;
             for (const std::string& warning : scene.warnings()) texts.append(text_of(warning));
             return texts;
           })
      .def("record",
           [](const Scene& scene, const std::string& path, double until,
              std::optional<double> max_work) {
             unlocked([&] { scene.record(path, until, max_work); });
           })
      .def("measure", [](const Scene& scene, const std::string& what, const py::dict& keys) {
        return exported(
            unlocked([&, options = options_of(keys)] { return scene.measure(what, options); }));
      });
}

py::object events_of(Guarded<Trace>& self, double from, double to) {
  // Room for a little more than the events of that time, were they evenly spread.
  EventArray events(self.use([&](const Trace& trace) {
    const double share = 1.25 * (to - std::max(from, 0.0)) / trace.end_time();
    const auto count = static_cast<double>(trace.event_count());
    return static_cast<std::size_t>(share < 1 ? std::max(share, 0.0) * count : count);
  }));
  const auto append = [&events](const Event& event) {
    events.append(event);
    return true;
  };
  self.use([&](Trace& trace) { trace.walk_events(append, from, to); });
  return events.finish();
}

void bind_trace(py::module_& module) {
  using Self = Guarded<Trace>;
  py::class_<Self>(module, "Trace")
      .def(py::init([](const std::string& path) {
        return unlocked([&] { return std::make_unique<Self>(Trace(path)); });
      }))
      .def("body_count", guarded(&Trace::body_count))
      .def("event_count", guarded(&Trace::event_count))
      .def("end_time", guarded(&Trace::end_time))
      .def("finished", guarded(&Trace::finished))
      .def("contains", guarded(&Trace::contains))
      .def("state", guarded(&Trace::state))
      .def("states", guarded(&Trace::states))
      .def("rotation", guarded(&Trace::rotation))
      .def("events", events_of)
      .def("walk_events",
           [](Self& self, const py::object& visit, double from, double to) {
             self.use([&, visitor = visitor_of(visit)](Trace& trace) {
               trace.walk_events(visitor, from, to);
             });
           })
      .def("measure", [](Self& self, const std::string& what, const py::dict& keys) {
        return exported(self.use([&, options = options_of(keys)](Trace& trace) {
          return trace.measure(what, options);
        }));
      });
}

void bind_world(py::module_& module) {
  using Self = Guarded<World>;
  const py::class_<World::Snapshot> snapshot(module, "Snapshot",
                                             "All of a world at one moment, for `World.restore`.");
  py::class_<Self>(module, "World")
      .def(py::init([](const Scene& scene, const std::optional<std::string>& path) {
        return unlocked(
            [&] { return std::make_unique<Self>(path ? World(scene, *path) : World(scene)); });
      }))
      .def("advance",
           [](Self& self, double until, const py::object& visit) {
             self.use(
                 [&, visitor = visitor_of(visit)](World& world) { world.advance(until, visitor); });
           })
      .def("time", guarded(&World::time))
      .def("body_count", guarded(&World::body_count))
      .def("contains", guarded(&World::contains))
      .def("body", guarded(&World::body))
      .def("state", guarded(&World::state))
      .def("states", guarded(&World::states))
      .def("rotation", guarded(&World::rotation))
      .def("cast_ray", guarded(&World::cast_ray))
      .def("add",
           [](Self& self, const py::dict& keys) {
             return self.use([body = body_of(keys)](World& world) { return world.add(body); });
           })
      .def("remove", guarded(&World::remove))
      .def("set_velocity", guarded(&World::set_velocity))
      .def("kick", guarded(&World::kick))
      .def("run", guarded(&World::run))
      .def("jump", guarded(&World::jump))
      .def("snapshot", guarded(&World::snapshot))
      .def("restore", guarded(&World::restore))
      .def("close", guarded(&World::close));
}

void bind(py::module_& module) {
  module.attr("version") = CAROM_VERSION;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      raise_in_python(error);
    }
  });
  bind_scene(module);
  bind_trace(module);
  bind_world(module);
}

}  // namespace
}  // namespace carom::python

PYBIND11_MODULE(_native, module) { carom::python::bind(module); }
