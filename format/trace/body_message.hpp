#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/scene/scene.hpp"
#include "format/trace/columns.hpp"

// Bodies and their names, as a header stores them, and a stretch those that it adds.

namespace carom {

using Names = std::map<BodyId, std::string>;

/// A bound on the words that they take in a message.
[[nodiscard]] std::size_t max_words(std::span<const Body> bodies, const Names& names);

void write_bodies(wire::Scene::Bodies::Builder target, std::span<const Body> bodies,
                  MessageWriter& writer);
[[nodiscard]] std::vector<Body> read_bodies(wire::Scene::Bodies::Reader source);

/// `list` has room for each.
void write_names(capnp::List<wire::Scene::Name>::Builder list, const Names& names);
[[nodiscard]] Names read_names(capnp::List<wire::Scene::Name>::Reader list);

}  // namespace carom
