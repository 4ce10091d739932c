#include <carom/carom.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  try {
    carom::Scene::load(argv[1]).record(argv[2], /*until=*/200);

    carom::Trace trace(argv[2]);
    const carom::State state = trace.state(/*time=*/4, /*body=*/0);
    std::cout << "at " << state.position.x << ' ' << state.position.y << '\n';
    trace.walk_events([](const carom::Event& event) {
      std::cout << event.time << ' ' << event.kind << ' ' << event.wall << '\n';
      return true;
    });
  } catch (const carom::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
