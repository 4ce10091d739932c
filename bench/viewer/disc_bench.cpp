// Why discs are drawn into memory: that against the two ways of leaving them to OpenGL.
#include <benchmark/benchmark.h>

#include <SFML/Graphics.hpp>
#include <SFML/OpenGL.hpp>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/numbers/random.hpp"
#include "viewer/paint/canvas.hpp"
#include "viewer/window/compat.hpp"
#include "viewer/window/presenter.hpp"

namespace carom {
namespace {

constexpr int kSide = 700;
constexpr Color kWhite{255, 255, 255};

/// Discs that cover 30% of a window.
struct Crowd {
  explicit Crowd(const benchmark::State& state)
      : centres(static_cast<std::size_t>(state.range(0))),
        radius(kSide * std::sqrt(0.3 / std::numbers::pi / static_cast<double>(centres.size()))) {
    open_framed(window, {kSide, kSide}, "discs");
    Random random(1);
    for (Vec2& centre : centres) centre = {random.uniform(0, kSide), random.uniform(0, kSide)};
  }

  sf::RenderWindow window;
  std::vector<Vec2> centres;
  double radius;
};

void discs_in_memory(benchmark::State& state) {
  Crowd crowd(state);
  Canvas canvas;
  canvas.resize(kSide, kSide);
  Presenter presenter;
  for ([[maybe_unused]] const auto iteration : state) {
    canvas.clear({0, 0, 0});
    for (const Vec2 centre : crowd.centres) canvas.disc(centre, crowd.radius, kWhite, kWhite, 1);
    presenter.present(canvas, kSide, kSide, kWhite);
    crowd.window.display();
  }
}

void discs_as_textured_quads(benchmark::State& state) {
  constexpr int kTexels = 8;
  Crowd crowd(state);
  Canvas disc;
  disc.resize(kTexels, kTexels);
  disc.disc({kTexels / 2.0, kTexels / 2.0}, kTexels / 2.0, kWhite, kWhite, 1);
  sf::Texture texture;
  load_texture(texture, {kTexels, kTexels}, disc.bytes());
  texture.setSmooth(true);
  sf::VertexArray quads(sf::PrimitiveType::Triangles);
  for (const Vec2 centre : crowd.centres) {
    for (const Vec2 corner : {Vec2{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
      const Vec2 place = centre + corner * (2 * crowd.radius);
      quads.append({sf::Vector2f(sf::Vector2(place.x, place.y)), sf::Color::White,
                    sf::Vector2f(sf::Vector2(corner.x * kTexels, corner.y * kTexels))});
    }
  }
  for ([[maybe_unused]] const auto iteration : state) {
    crowd.window.clear();
    crowd.window.draw(quads, &texture);
    crowd.window.display();
  }
}

/// Squares without antialiasing: the least that OpenGL can be asked to do.
void discs_as_points(benchmark::State& state) {
  Crowd crowd(state);
  sf::VertexArray points(sf::PrimitiveType::Points);
  for (const Vec2 centre : crowd.centres)
    points.append({sf::Vector2f(sf::Vector2(centre.x, centre.y))});
  glPointSize(static_cast<float>(2 * crowd.radius));
  for ([[maybe_unused]] const auto iteration : state) {
    crowd.window.clear();
    crowd.window.draw(points);
    crowd.window.display();
  }
}

void crowds(benchmark::internal::Benchmark* family) {
  family->Arg(10'000)->Arg(100'000)->UseRealTime()->MeasureProcessCPUTime()->Unit(
      benchmark::kMillisecond);
}

BENCHMARK(discs_in_memory)->Apply(crowds);
BENCHMARK(discs_as_textured_quads)->Apply(crowds);
BENCHMARK(discs_as_points)->Apply(crowds);

}  // namespace
}  // namespace carom
