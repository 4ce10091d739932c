#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "core/scene/scene.hpp"

namespace carom {

/// An unordered list of bodies that sits in `Bytes` of whole cache lines until it outgrows them.
/// Its room is a multiple of 4, and what is unused holds a filler, so that it can be read in
/// blocks.
template <std::size_t Bytes>
class alignas(64) IdList {
 public:
  static constexpr std::uint32_t kInline = (Bytes - 16) / sizeof(BodyId);

  /// `filler` is never a member.
  explicit IdList(BodyId filler = ~BodyId{0}) : filler_(filler) { inline_.fill(filler); }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] const BodyId* data() const { return spilled_ ? spilled_.get() : inline_.data(); }
  [[nodiscard]] std::span<const BodyId> ids() const { return {data(), size_}; }

  void push_back(BodyId id) {
    if (size_ >= kInline) make_room(size_ + 1);
    slots()[size_++] = id;
  }

  /// `id` must be in the list.
  void erase(BodyId id) {
    BodyId* const first = slots();
    // The first cache line is searched without a branch, which compilers turn into vector code.
    std::uint32_t place = 0;
    for (std::uint32_t k = 0; k < kFirstLine; ++k) place |= (k + 1) & (first[k] == id ? ~0U : 0U);
    if (place == 0)
      place = static_cast<std::uint32_t>(std::find(first, first + size_, id) - first) + 1;
    first[place - 1] = first[--size_];
    first[size_] = filler_;
    if (spilled_ && size_ == kInline) move_inline();
  }

  void assign(std::span<const BodyId> ids) {
    spilled_.reset();
    inline_.fill(filler_);
    size_ = 0;
    if (ids.size() > kInline) make_room(static_cast<std::uint32_t>(ids.size()));
    std::ranges::copy(ids, slots());
    size_ = static_cast<std::uint32_t>(ids.size());
  }

 private:
  static constexpr std::uint32_t kFirstLine = 12;
  [[nodiscard]] BodyId* slots() { return spilled_ ? spilled_.get() : inline_.data(); }

  /// While the list is spilled, the first inline slot holds the room that it has.
  void make_room(std::uint32_t needed) {
    if (spilled_ && needed <= inline_[0]) return;
    const std::uint32_t room = (needed + needed / 2 + 3) / 4 * 4;
    auto larger = std::make_unique_for_overwrite<BodyId[]>(room);
    std::fill(std::copy_n(slots(), size_, larger.get()), larger.get() + room, filler_);
    spilled_ = std::move(larger);
    inline_[0] = room;
  }

  void move_inline() {
    std::copy_n(spilled_.get(), kInline, inline_.data());
    spilled_.reset();
  }

  std::unique_ptr<BodyId[]> spilled_;
  std::uint32_t size_ = 0;
  BodyId filler_;
  std::array<BodyId, kInline> inline_;
};

}  // namespace carom
