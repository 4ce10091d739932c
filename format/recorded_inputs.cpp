#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/base/errors.hpp"
#include "core/history/inputs.hpp"
#include "format/recording.hpp"
#include "format/trace/catalog.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom {
namespace {

/// Those of the chunks that can be read.
std::vector<Input> recorded_inputs(const TraceReader& trace) {
  std::vector<Input> inputs;
  for (std::size_t index = 0; index < trace.chunks().size(); ++index) {
    if (trace.chunks()[index].kind != ChunkKind::stretch || trace.catalog().inputs_in(index) == 0) {
      continue;
    }
    try {
      std::ranges::copy(trace.inputs(index), std::back_inserter(inputs));
    } catch (const DamageError&) {
      continue;  // The count of inputs shows the loss.
    }
  }
  return inputs;
}

}  // namespace

Scene scene_with_inputs(const TraceReader& trace) {
  const std::vector<Input>& script = trace.scene().inputs;
  const std::vector<Input> recorded = recorded_inputs(trace);
  Scene scene = trace.scene();
  scene.inputs = with_live_inputs(script, recorded);

  // The script makes good any of its own inputs that damage took. Nothing does so for live ones.
  const FrameLabel& furthest = trace.catalog().furthest();
  const auto is_past = [&](const Input& input) { return input.time <= furthest.progress.covers; };
  const auto known =
      static_cast<std::uint64_t>(std::ranges::count_if(scene.inputs, is_past) +
                                 std::ssize(recorded) - std::ranges::count_if(recorded, is_past));
  if (known < furthest.inputs) {
    throw DamageError(fmt::format("{}: damage has taken {} of the {} recorded inputs", trace.path(),
                                  furthest.inputs - known, furthest.inputs));
  }
  return scene;
}

}  // namespace carom
