#include "viewer/paint/canvas.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace carom {
namespace {

/// Up to this radius, testing every pixel of a square beats finding the ends of each row.
constexpr double kSmallRadius = 7;

// Four pixels at a time, in the vector extension of g++ and clang. These 16 bytes are one register
// on every processor, so nothing needs choosing at run time.
constexpr int kLanes = 4;
using Floats = float __attribute__((vector_size(16)));
using Ints = std::int32_t __attribute__((vector_size(16)));
using Shorts = std::uint16_t __attribute__((vector_size(16)));

std::uint32_t pack(Color color) {
  return std::bit_cast<std::uint32_t>(
      std::array<std::uint8_t, 4>{color.blue, color.green, color.red, 255});
}

/// `share` of `over`, from 0 to 1, on top of `under`. Two channels share each multiplication.
std::uint32_t blend(std::uint32_t under, std::uint32_t over, float share) {
  constexpr std::uint32_t kEven = 0x00FF00FF;
  const auto part = static_cast<std::uint32_t>(static_cast<int>(share * 256));
  const std::uint32_t even = (over & kEven) * part + (under & kEven) * (256 - part);
  const std::uint32_t odd = (over >> 8 & kEven) * part + (under >> 8 & kEven) * (256 - part);
  return (even >> 8 & kEven) | (odd & ~kEven);
}

Shorts blend(Shorts under, Shorts over, Floats share) {
  const Ints whole = __builtin_convertvector(share * 256, Ints);
  const auto part = std::bit_cast<Shorts>(whole | whole << 16);
  const Shorts even = (over & 0xFF) * part + (under & 0xFF) * (256 - part);
  const Shorts odd = (over >> 8) * part + (under >> 8) * (256 - part);
  return even >> 8 | (odd & 0xFF00);
}

Shorts spread(Color color) {
  return std::bit_cast<Shorts>(Ints{} + std::bit_cast<std::int32_t>(pack(color)));
}

float saturate(float share) { return std::min(std::max(share, 0.0F), 1.0F); }

Floats saturate(Floats share) {
  share = share > 0 ? share : 0;
  return share < 1 ? share : 1;
}

Floats square_root(Floats squares) {
  return Floats{std::sqrt(squares[0]), std::sqrt(squares[1]), std::sqrt(squares[2]),
                std::sqrt(squares[3])};
}

/// The first pixel whose centre lies past `coordinate`, clamped to [0, count].
int pixel_after(double coordinate, int count) {
  return static_cast<int>(std::min(std::max(coordinate + 0.5, 0.0), static_cast<double>(count)));
}

/// Cuts a line down to the part inside a rectangle. False if there is none.
bool clip(Vec2& from, Vec2& to, Vec2 low, Vec2 high) {
  if (!is_finite(to - from)) return false;
  for (const int axis : {0, 1}) {
    if (from[axis] > to[axis]) std::swap(from, to);
    if (to[axis] < low[axis] || from[axis] > high[axis]) return false;
    const Vec2 way = to - from;
    if (from[axis] < low[axis]) from += way * ((low[axis] - from[axis]) / way[axis]);
    if (to[axis] > high[axis]) to -= way * ((to[axis] - high[axis]) / way[axis]);
  }
  return true;
}

}  // namespace

void Canvas::resize(int width, int height) {
  width_ = width;
  height_ = height;
  pixels_.resize(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
}

void Canvas::clear(Color color) { std::ranges::fill(pixels_, pack(color)); }

Color Canvas::at(int x, int y) const {
  const std::uint8_t* pixel = bytes() + 4 * (std::ptrdiff_t{y} * width_ + x);
  return {pixel[2], pixel[1], pixel[0]};
}

bool Canvas::misses(Vec2 centre, double reach) const {
  return !(centre.x + reach > 0 && centre.x - reach < width_ && centre.y + reach > 0 &&
           centre.y - reach < height_ && std::isfinite(reach * reach));
}

void Canvas::rectangle(Vec2 low, Vec2 high, Color color, float opacity) {
  if (!(low.x < high.x && low.y < high.y)) return;
  const std::uint32_t paint = pack(color);
  const auto overlap = [](int pixel, double from, double to) {
    return saturate(static_cast<float>(std::min(to, pixel + 1.0) - std::max(from, pixel + 0.0)));
  };
  const int left = pixel_after(low.x - 0.5, width_);
  const int right = pixel_after(high.x + 0.5, width_);
  const int bottom = pixel_after(high.y + 0.5, height_);
  if (left == right) return;
  for (int y = pixel_after(low.y - 0.5, height_); y < bottom; ++y) {
    std::uint32_t* pixels = row(y);
    const float share = opacity * overlap(y, low.y, high.y);
    const auto cover = [&](int x) {
      pixels[x] = blend(pixels[x], paint, share * overlap(x, low.x, high.x));
    };
    cover(left);
    if (right - left == 1) continue;
    if (share == 1) {
      std::fill(pixels + left + 1, pixels + right - 1, paint);
    } else {
      for (int x = left + 1; x < right - 1; ++x) pixels[x] = blend(pixels[x], paint, share);
    }
    cover(right - 1);
  }
}

/// Calls `edge(pixel, depth)` for the pixels within `edge_width` of the circle, with their depth
/// inside it, and `inside(first, last)` for each row's run of deeper ones.
template <class Edge, class Inside>
void Canvas::scan_disc(Vec2 centre, double radius, double edge_width, Edge edge, Inside inside) {
  const double outer = radius + 0.5;
  const double inner = std::max(radius - edge_width - 0.5, 0.0);
  const int bottom = pixel_after(centre.y + outer, height_);
  for (int y = pixel_after(centre.y - outer, height_); y < bottom; ++y) {
    const double rise = y + 0.5 - centre.y;
    const auto half_chord = [rise](double r) {
      return std::sqrt(std::max((r - rise) * (r + rise), 0.0));
    };
    const double wide = half_chord(outer);
    const double narrow = half_chord(inner);
    const int inside_from = pixel_after(centre.x - narrow, width_);
    const int inside_to = pixel_after(centre.x + narrow, width_);
    std::uint32_t* pixels = row(y);
    const auto edge_run = [&](int from, int to) {
      for (int x = from; x < to; ++x) {
        edge(pixels[x], static_cast<float>(radius - length({x + 0.5 - centre.x, rise})));
      }
    };
    edge_run(pixel_after(centre.x - wide, width_), inside_from);
    inside(pixels + inside_from, pixels + inside_to);
    edge_run(inside_to, pixel_after(centre.x + wide, width_));
  }
}

void Canvas::disc(Vec2 centre, double radius, Color fill, Color rim, float rim_width) {
  if (misses(centre, radius + 0.5)) return;
  if (radius <= kSmallRadius && centre.x + radius + 1 + kLanes < width_) {
    small_disc(centre, static_cast<float>(radius), fill, rim, rim_width);
    return;
  }
  const std::uint32_t fill_paint = pack(fill);
  const std::uint32_t rim_paint = pack(rim);
  scan_disc(
      centre, radius, rim_width,
      [=](std::uint32_t& pixel, float depth) {
        const std::uint32_t paint =
            blend(rim_paint, fill_paint, saturate(depth + 0.5F - rim_width));
        pixel = blend(pixel, paint, saturate(depth + 0.5F));
      },
      [=](std::uint32_t* first, std::uint32_t* last) { std::fill(first, last, fill_paint); });
}

/// Requires room for a whole vector of pixels to the right of the disc.
void Canvas::small_disc(Vec2 centre, float radius, Color fill, Color rim, float rim_width) {
  const float outer = radius + 0.5F;
  const int left = pixel_after(centre.x - outer, width_);
  const int right = pixel_after(centre.x + outer, width_);
  const int bottom = pixel_after(centre.y + outer, height_);
  const Shorts fill_paint = spread(fill);
  const Shorts rim_paint = spread(rim);
  const Floats first_runs = Floats{0.5, 1.5, 2.5, 3.5} + static_cast<float>(left - centre.x);
  for (int y = pixel_after(centre.y - outer, height_); y < bottom; ++y) {
    const auto rise = static_cast<float>(y + 0.5 - centre.y);
    Floats runs = first_runs;
    for (int x = left; x < right; x += kLanes, runs += kLanes) {
      const Floats cover = outer - square_root(runs * runs + rise * rise);
      const Shorts paint = blend(rim_paint, fill_paint, saturate(cover - rim_width));
      Shorts pixels;
      std::memcpy(&pixels, row(y) + x, sizeof pixels);
      pixels = blend(pixels, paint, saturate(cover));
      std::memcpy(row(y) + x, &pixels, sizeof pixels);
    }
  }
}

void Canvas::ring(Vec2 centre, double radius, float width, Color color, float opacity) {
  if (misses(centre, radius + 0.5)) return;
  const std::uint32_t paint = pack(color);
  scan_disc(
      centre, radius, width,
      [=](std::uint32_t& pixel, float depth) {
        const float cover = saturate(depth + 0.5F) - saturate(depth + 0.5F - width);
        pixel = blend(pixel, paint, cover * opacity);
      },
      [](std::uint32_t*, std::uint32_t*) {});
}

/// Walks along the axis that the line runs more nearly along, and covers a run across it each time.
template <bool kRoundEnds>
void Canvas::scan_line(Vec2 from, Vec2 to, float width, Color color, float opacity) {
  const double reach = width / 2 + 0.5;
  if (!clip(from, to, {-reach, -reach}, {width_ + reach, height_ + reach})) return;
  const int along = std::abs(to.x - from.x) >= std::abs(to.y - from.y) ? 0 : 1;
  const int across = 1 - along;
  if (from[along] > to[along]) std::swap(from, to);
  const double span = length(to - from);
  const Vec2 direction = span > 0 ? (to - from) / span : Vec2{1, 0};
  const double slope = direction[across] / direction[along];
  const double half_run = reach / direction[along];
  const double overhang = kRoundEnds ? reach : 0;

  const std::array counts{width_, height_};
  const std::array<std::ptrdiff_t, 2> strides{1, width_};
  const std::uint32_t paint = pack(color);
  const int last_step = pixel_after(to[along] + overhang, counts[along]);
  for (int step = pixel_after(from[along] - overhang, counts[along]); step < last_step; ++step) {
    Vec2 offset;
    offset[along] = step + 0.5 - from[along];
    const double middle = from[across] + offset[along] * slope;
    const int last = pixel_after(middle + half_run, counts[across]);
    for (int side = pixel_after(middle - half_run, counts[across]); side < last; ++side) {
      offset[across] = side + 0.5 - from[across];
      const double distance =
          kRoundEnds ? length(offset - direction * std::clamp(dot(offset, direction), 0.0, span))
                     : std::abs(cross(offset, direction));
      std::uint32_t& pixel = pixels_[step * strides[along] + side * strides[across]];
      pixel = blend(pixel, paint, opacity * saturate(static_cast<float>(reach - distance)));
    }
  }
}

void Canvas::line(Vec2 from, Vec2 to, float width, Color color, float opacity) {
  scan_line<true>(from, to, width, color, opacity);
}

void Canvas::stroke(Vec2 from, Vec2 to, float width, Color color, float opacity) {
  scan_line<false>(from, to, width, color, opacity);
}

void Canvas::stencil(int left, int top, int columns, std::span<const std::uint8_t> opacities,
                     Color color) {
  const std::uint32_t paint = pack(color);
  for (int y = top; !opacities.empty(); ++y, opacities = opacities.subspan(columns)) {
    if (y < 0 || y >= height_) continue;
    for (int x = std::max(left, 0); x < std::min(left + columns, width_); ++x) {
      row(y)[x] = blend(row(y)[x], paint, static_cast<float>(opacities[x - left]) / 255);
    }
  }
}

}  // namespace carom
