// Breakout on carom::World. The mouse steers the paddle, and a held button turns time back. The
// game is recorded to the file that it is given, which `carom view` shows and `carom verify`
// checks.

#include <algorithm>
#include <cmath>
#include <deque>
#include <iostream>

#include <SFML/Graphics.hpp>
#include <carom/carom.hpp>

namespace {

using Body = carom::Scene::Body;

constexpr unsigned kWidth = 20;
constexpr unsigned kHeight = 16;
constexpr unsigned kPixels = 40;  // To a metre.
constexpr std::size_t kPaddle = 0;

carom::Scene level() {
  Body paddle = Body::box({10, 1.5}, {3.6, 0.4});
  paddle.kinematic = paddle.one_way = true;
  Body pit = Body::box({10, 0.1}, {kWidth, 0.2});
  pit.fixed = pit.sensor = pit.removes = true;
  std::vector<Body> bodies{paddle, pit};
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 9; ++column) {
      Body& brick = bodies.emplace_back(Body::box({2.0 + 2 * column, 13.5 - row}, {1.8, 0.8}));
      brick.fixed = true;
      brick.hits = 1;
      brick.color = 0xe65050 + 0x002800 * row;
    }
  }
  carom::Scene::Settings settings;
  settings.size = {kWidth, kHeight};
  return carom::Scene::build(settings, bodies);
}

/// Plays one frame, with the paddle heading for `aim`.
void play(carom::World& world, double aim) {
  if (const std::size_t last = world.body_count() - 1;
      world.body(last).fixed || !world.contains(last)) {
    Body ball = Body::disc({10, 6}, 0.25);
    ball.velocity = {2, 8};
    ball.color = 0xffffff;
    world.add(ball);
  }
  const double way = std::clamp(aim, 1.8, kWidth - 1.8) - world.state(kPaddle).position.x;
  world.set_velocity(kPaddle, {std::round(20 * way), 0});
  world.advance(world.time() + 1.0 / 60, [&](const carom::Event& event) {
    // The further from the paddle's middle the ball lands, the flatter it leaves.
    if (event.kind == "impact" && event.second == kPaddle) {
      const double slant = (event.point.x - world.state(kPaddle).position.x) / 2.5;
      world.set_velocity(event.first, {10 * slant, 10 * std::sqrt(1 - slant * slant)});
    }
    return true;
  });
}

sf::Vector2f pixels(double x, double y) {
  return {static_cast<float>(x * kPixels), static_cast<float>(y * kPixels)};
}

void draw(const carom::World& world, sf::RenderWindow& window) {
  window.clear();
  const std::vector<carom::State> states = world.states();
  for (std::size_t index = 0; index < states.size(); ++index) {
    if (!world.contains(index)) continue;
    const Body body = world.body(index);
    sf::CircleShape disc(pixels(body.radius, 0).x);
    sf::RectangleShape box(pixels(body.size.x, body.size.y));
    sf::Shape& shape = body.shape == Body::Shape::disc ? static_cast<sf::Shape&>(disc) : box;
    shape.setOrigin(pixels(body.radius + body.size.x / 2, body.radius + body.size.y / 2));
    shape.setPosition(pixels(states[index].position.x, kHeight - states[index].position.y));
    shape.setFillColor(sf::Color(body.color << 8U | 0xffU));
    window.draw(shape);
  }
  window.display();
}

#if SFML_VERSION_MAJOR >= 3
const sf::VideoMode kMode({kWidth * kPixels, kHeight* kPixels});
bool is_closed(sf::Window& window) {
  const auto event = window.pollEvent();
  return event && (event->is<sf::Event::Closed>() || is_closed(window));
}
#else
const sf::VideoMode kMode(kWidth* kPixels, kHeight* kPixels);
bool is_closed(sf::Window& window) {
  sf::Event event{};
  return window.pollEvent(event) && (event.type == sf::Event::Closed || is_closed(window));
}
#endif

}  // namespace

int main(int argc, char** argv) {
  try {
    carom::World world(level(), argc > 1 ? argv[1] : "bricks.carom");
    std::deque<carom::World::Snapshot> past;
    sf::RenderWindow window(kMode, "Bricks", sf::Style::Close);
    window.setFramerateLimit(60);
    while (!is_closed(window)) {
      if (!sf::Mouse::isButtonPressed(sf::Mouse::Button::Left)) {
        past.push_back(world.snapshot());
        if (past.size() > 300) past.pop_front();
        play(world, sf::Mouse::getPosition(window).x / double{kPixels});
      } else if (!past.empty()) {
        world.restore(past.back());
        past.pop_back();
      }
      draw(world, window);
    }
    world.close();
  } catch (const carom::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
