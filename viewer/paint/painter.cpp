#include "viewer/paint/painter.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/audit/contact.hpp"
#include "viewer/paint/captions.hpp"

namespace carom {
namespace {

// In pixels.
constexpr float kRimWidth = 1.25F;
constexpr float kOutlineWidth = 1.5F;
constexpr float kSegmentWidth = 3;
constexpr double kImpulseLength = 44;
constexpr double kDashLength = 7;
constexpr double kLeastSpokeRadius = 3.5;  ///< A smaller disc has no room for a spoke.

/// During playback, the mark of an event fades in this many seconds of wall time.
constexpr double kEventFade = 0.4;

/// Of a larger crowd in view, an even sample has arrows.
constexpr std::size_t kMostArrows = 4000;

/// The least radius that a body is drawn with. A crowd needs finer dots than a few planets do.
double least_radius(std::size_t bodies) {
  if (bodies <= 100) return 2.5;
  return bodies <= 3000 ? 1.4 : bodies <= 30'000 ? 1.0 : 0.85;
}

Color faint(Color color, Color floor) {
  const auto mix = [](int own, int under) {
    return static_cast<std::uint8_t>((2 * own + 3 * under) / 5);
  };
  return {mix(color.red, floor.red), mix(color.green, floor.green), mix(color.blue, floor.blue)};
}

class Painter {
 public:
  Painter(const Session& session, Canvas& canvas)
      : session_(session),
        camera_(session.camera()),
        scene_(session.main().scene()),
        states_(session.main().states()),
        canvas_(canvas),
        palette_(palette_of(session.look().theme)),
        world_low_(camera_.to_pixel({0, scene_.world.size.y})),
        world_high_(camera_.to_pixel({scene_.world.size.x, 0})),
        least_radius_(least_radius(scene_.bodies.size())) {}

  void paint() {
    ground();
    if (const Trails* trails = session_.main().trails()) paint_trails(*trails);
    for (const bool is_sensor : {true, false}) {  // What is inside a sensor shows on top of it.
      for (BodyId id = 0; id < states_.size(); ++id) {
        if (scene_.bodies[id].sensor == is_sensor) paint_body(id);
      }
    }
    if (const Track* other = session_.other()) paint_outlines(*other);
    halos();
    if (scene_.world.boundary == Boundary::wrap) outside();
    border();
    if (session_.look().arrows) paint_arrows();
    if (session_.look().events && session_.event()) paint_event(*session_.event());
    if (session_.look().labels) labels();
  }

 private:
  void halos() {
    if (states_.empty()) return;
    if (session_.selected()) halo(*session_.selected(), palette_.accent);
    if (const Game* game = session_.game(); game != nullptr && game->player().window) {
      const BodyId player = game->player().body;
      if (game->in_window(states_[player].velocity)) halo(player, palette_.go);
    }
  }

  void ground() {
    if (scene_.world.boundary == Boundary::open) return canvas_.clear(palette_.floor);
    canvas_.rectangle(world_low_ - Vec2{1, 1}, world_high_ + Vec2{1, 1}, palette_.floor);
    outside();
  }

  /// Covers all that lies outside the world.
  void outside() {
    const Vec2 size = camera_.viewport();
    const double top = std::round(world_low_.y);
    const double bottom = std::round(world_high_.y);
    canvas_.rectangle({0, 0}, {size.x, top}, palette_.backdrop);
    canvas_.rectangle({0, bottom}, size, palette_.backdrop);
    canvas_.rectangle({0, top}, {std::round(world_low_.x), bottom}, palette_.backdrop);
    canvas_.rectangle({std::round(world_high_.x), top}, {size.x, bottom}, palette_.backdrop);
  }

  /// Walls are solid, the seams of a wrapped world dashed.
  void border() {
    if (scene_.world.boundary == Boundary::walls) {
      frame(world_low_ - Vec2{2, 2}, world_high_ + Vec2{2, 2}, 2, palette_.wall);
    }
    if (scene_.world.boundary != Boundary::wrap) return;
    for (const int axis : {0, 1}) {
      const double start = std::max(world_low_[axis], 0.0);
      const double end = std::min(world_high_[axis], camera_.viewport()[axis]);
      for (int dash = 0; start + 2 * dash * kDashLength < end; ++dash) {
        for (const double side : {world_low_[1 - axis] - 1.5, world_high_[1 - axis]}) {
          Vec2 low{side, side};
          Vec2 high{side + 1.5, side + 1.5};
          low[axis] = start + 2 * dash * kDashLength;
          high[axis] = std::min(low[axis] + kDashLength, end);
          canvas_.rectangle(low, high, palette_.wall);
        }
      }
    }
  }

  /// The outer `width` pixels of a rectangle.
  void frame(Vec2 low, Vec2 high, double width, Color color) {
    canvas_.rectangle(low, {high.x, low.y + width}, color);
    canvas_.rectangle({low.x, high.y - width}, high, color);
    canvas_.rectangle(low, {low.x + width, high.y}, color);
    canvas_.rectangle({high.x - width, low.y}, high, color);
  }

  [[nodiscard]] Color color_of(BodyId id) const {
    const Body& body = scene_.bodies[id];
    if (!session_.look().color_by_speed || !is_dynamic(body) || is_absent(states_[id]))
      return body.color;
    return palette_.speed_color(length(states_[id].velocity / session_.top_speed()));
  }

  /// Half the width and height that a body is drawn with, in pixels.
  [[nodiscard]] Vec2 half_size(const Body& body) const {
    Vec2 half = half_extent(body) * camera_.scale();
    if (half == Vec2{}) {  // A point mass: the heavier of them stand out.
      const double relative = std::abs(body.mass) / session_.scales().mass;
      const double growth = relative > 2 ? std::min(0.4 * std::log(relative), 4.5) : 0;
      half = Vec2{1, 1} * (least_radius_ + growth);
    }
    return {std::max(half.x, least_radius_), std::max(half.y, least_radius_)};
  }

  /// Calls `draw` with each pixel that a body is centred on: one, more across a seam, or none
  /// if it is absent.
  template <class Draw>
  void for_each_image(const World& world, const Body& body, Vec2 position, Draw draw) const {
    if (!is_finite(position)) return;
    if (world.boundary != Boundary::wrap) return draw(camera_.to_pixel(position));
    const Vec2 half = half_extent(body);
    for (const int column : {-1, 0, 1}) {
      const double x = position.x + column * world.size.x;
      if (x + half.x < 0 || x - half.x > world.size.x) continue;
      for (const int row : {-1, 0, 1}) {
        const double y = position.y + row * world.size.y;
        if (y + half.y >= 0 && y - half.y <= world.size.y) draw(camera_.to_pixel({x, y}));
      }
    }
  }

  void segment(const Body& body, Vec2 centre, float width, Color color, float opacity = 1) {
    const Vec2 half = (body.to - body.from) * (camera_.scale() / 2);
    const Vec2 flipped{half.x, -half.y};
    canvas_.line(centre - flipped, centre + flipped, width, color, opacity);
  }

  /// The mark that turns with a disc: a line from its centre, which points right at an angle of 0.
  void spoke(const Track& track, BodyId id, Vec2 centre, Color color) {
    const double radius = track.scene().bodies[id].radius * camera_.scale();
    if (radius < kLeastSpokeRadius) return;
    const double angle = track.replay()->rotation(id).angle;
    const double width = std::clamp(radius / 7, 1.0, 3.0);
    const Vec2 direction{std::cos(angle), -std::sin(angle)};
    canvas_.line(centre, centre + direction * (radius - kRimWidth - width / 2),
                 static_cast<float>(width), color);
  }

  // A body keeps its own colour, however like the floor, inside a rim that stands out. What can be
  // passed through is faint inside, and a one-way box has a rim only on top.
  void paint_body(BodyId id) {
    const Body& body = scene_.bodies[id];
    const Color own = color_of(id);
    const Color fill = body.sensor || body.one_way ? faint(own, palette_.floor) : own;
    const Color rim = palette_.visible(own);
    const Vec2 half = half_size(body);
    for_each_image(scene_.world, body, states_[id].position, [&](Vec2 centre) {
      if (body.shape == Shape::disc) {
        const bool is_dot = half.x <= std::max(least_radius_, 2.0);
        canvas_.disc(centre, half.x, is_dot ? rim : fill, rim, kRimWidth);
        if (turns(scene_.world, body)) spoke(session_.main(), id, centre, contrasting(fill));
      } else if (body.shape == Shape::box && body.one_way) {
        canvas_.rectangle(centre - half, centre + half, fill);
        canvas_.rectangle(centre - half, centre + Vec2{half.x, kSegmentWidth - half.y}, rim);
      } else if (body.shape == Shape::box) {
        const Vec2 inset = half - Vec2{kRimWidth, kRimWidth};
        canvas_.rectangle(centre - half, centre + half, rim);
        canvas_.rectangle(centre - inset, centre + inset, fill);
      } else {
        segment(body, centre, body.sensor ? 1 : kSegmentWidth, rim);
      }
    });
  }

  void paint_outlines(const Track& track) {
    const Scene& scene = track.scene();
    for (BodyId id = 0; id < track.states().size(); ++id) {
      const Body& body = scene.bodies[id];
      // What never moves and is the same in both says nothing about their difference.
      if (body.fixed && id < states_.size() && body == scene_.bodies[id]) continue;
      const Vec2 half = half_size(body);
      for_each_image(scene.world, body, track.states()[id].position, [&](Vec2 centre) {
        if (body.shape == Shape::disc) {
          const float width = half.x < 5 ? 1 : kOutlineWidth;
          canvas_.ring(centre, std::max(half.x, least_radius_ + 1), width, palette_.other);
          if (turns(scene.world, body)) spoke(track, id, centre, palette_.other);
        } else if (body.shape == Shape::box) {
          frame(centre - half, centre + half, kOutlineWidth, palette_.other);
        } else {
          segment(body, centre, 1, palette_.other);
        }
      });
    }
  }

  void paint_trails(const Trails& trails) {
    const float width = scene_.bodies.size() <= 100 ? 2 : 1;
    trails.visit(states_, [&](const TrailPiece& piece) {
      const bool chosen = piece.body == session_.selected();
      const auto fresh = static_cast<float>(1 - piece.age);
      canvas_.stroke(camera_.to_pixel(piece.from), camera_.to_pixel(piece.to), chosen ? 2 : width,
                     chosen ? palette_.accent : palette_.visible(color_of(piece.body)),
                     fresh * (chosen ? 1 : 0.3F + 0.45F * fresh));
    });
  }

  /// `way` is in pixels, with y up.
  void arrow(Vec2 from, Vec2 way, float width, Color color, float opacity) {
    const double span = length(way);
    if (!(span > 2)) return;
    const Vec2 direction = Vec2{way.x, -way.y} / span;
    const Vec2 tip = from + direction * span;
    const double head = std::min(span / 3, 4.5 * width);
    const auto lines = [&](float thickness, Color shade, float strength) {
      canvas_.line(from, tip, thickness, shade, strength);
      for (const double side : {-0.5, 0.5}) {
        canvas_.line(tip, tip - (direction + perpendicular(direction) * side) * head, thickness,
                     shade, strength);
      }
    };
    // An edge keeps a bold arrow clear on a body of its own colour.
    if (width > 1) lines(width + 2, palette_.floor, 0.6F * opacity);
    lines(width, color, opacity);
  }

  void paint_arrows() {
    const Vec2 size = camera_.viewport();
    const auto in_view = [&](const BodyState& state) {
      return !is_absent(state) &&
             max_norm(camera_.to_pixel(state.position) - size / 2) <= max_norm(size) / 2;
    };
    const auto every =
        1 + static_cast<std::size_t>(std::ranges::count_if(states_, in_view)) / kMostArrows;
    // Arrows grow with the picture until a typical one is this many pixels long.
    const double pixels_of_speed =
        std::min(session_.scales().arrow * camera_.scale(), 80 / session_.scales().speed);
    const float width = states_.size() <= 100 ? 1.5F : 1;
    for (BodyId id = 0; id < states_.size(); ++id) {
      if ((id % every != 0 && id != session_.selected()) || !in_view(states_[id])) continue;
      arrow(camera_.to_pixel(states_[id].position), states_[id].velocity * pixels_of_speed, width,
            palette_.text, 0.85F);
    }
  }

  void paint_event(const ReplayedEvent& event) {
    const Playback& playback = session_.playback();
    const double age = (session_.time() - event.time) / (kEventFade * playback.speed());
    // When paused, an event of the past is drawn faintly: its bodies have moved on.
    const float opacity = playback.playing() ? static_cast<float>(1 - age) : age == 0 ? 1 : 0.45F;
    if (!(opacity > 0)) return;
    const auto contact = contact_of(scene_, event);
    const Vec2 point = camera_.to_pixel(contact.point);
    canvas_.ring(point, 2.5, 3, palette_.event, opacity);
    canvas_.ring(point, playback.playing() ? 7 + 9 * age : 7, 1.5F, palette_.event, opacity);
    if (const double size = max_norm(contact.impulse); size > 0 && !playback.playing() && age < 1) {
      const Vec2 way = contact.impulse / size;
      arrow(point, way * (kImpulseLength / length(way)), 2, palette_.event, opacity);
    }
  }

  void labels() {
    const Vec2 middle = camera_.viewport() / 2;
    std::vector<Labelled> in_view;
    for (BodyId id = 0; id < states_.size(); ++id) {
      const Body& body = scene_.bodies[id];
      const Vec2 centre = camera_.to_pixel(states_[id].position);
      const bool shows =
          std::abs(centre.x - middle.x) < middle.x && std::abs(centre.y - middle.y) < middle.y;
      const bool selected = id == session_.selected();
      if (is_absent(states_[id]) || !shows || (body.fixed && !selected)) continue;
      const Vec2 half = body.shape == Shape::segment ? Vec2{1, 1} : half_size(body);
      in_view.push_back({id, centre, half, color_of(id), selected});
    }
    paint_labels(canvas_, palette_, in_view);
  }

  void halo(BodyId id, Color color) {
    const Body& body = scene_.bodies[id];
    const Vec2 half = half_size(body) + Vec2{5, 5};
    for_each_image(scene_.world, body, states_[id].position, [&](Vec2 centre) {
      if (body.shape == Shape::disc) {
        canvas_.ring(centre, half.x, 2, color);
      } else if (body.shape == Shape::box) {
        frame(centre - half, centre + half, 2, color);
      } else {
        segment(body, centre, 9, color, 0.5F);
      }
    });
  }

  const Session& session_;
  const Camera& camera_;
  const Scene& scene_;
  std::span<const BodyState> states_;
  Canvas& canvas_;
  const Palette& palette_;
  Vec2 world_low_;  ///< The world's top left corner, in pixels.
  Vec2 world_high_;
  double least_radius_;
};

}  // namespace

void paint(const Session& session, Canvas& canvas) {
  const Vec2 size = session.camera().viewport();
  canvas.resize(static_cast<int>(size.x), static_cast<int>(size.y));
  Painter(session, canvas).paint();
}

}  // namespace carom
