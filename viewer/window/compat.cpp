#include "viewer/window/compat.hpp"

#include <SFML/Config.hpp>
#include <SFML/Window/Clipboard.hpp>
#include <SFML/Window/Event.hpp>
#include <cstring>
#include <string>

#include "core/base/errors.hpp"

namespace carom {
namespace {

using Kind = WindowEvent::Kind;

template <class KeyEvent>
WindowEvent key_event(const KeyEvent& key, bool down) {
  return {
      .kind = Kind::key, .down = down, .key = key.code, .control = key.control, .shift = key.shift};
}

WindowEvent button_event(sf::Mouse::Button button, sf::Vector2i mouse, bool down) {
  return {.kind = Kind::button, .down = down, .mouse = mouse, .button = static_cast<int>(button)};
}

WindowEvent wheel_event(sf::Mouse::Wheel wheel, sf::Vector2i mouse, float turns) {
  const bool vertical = static_cast<int>(wheel) == 0;
  return {.kind = Kind::wheel, .mouse = mouse, .turns = vertical ? turns : 0};
}

[[noreturn]] void fail_to_load_texture() { throw IoError("OpenGL cannot make a texture"); }

template <class Context>
void set_clipboard(Context* /*context*/, const char* text) {
  sf::Clipboard::setString(sf::String::fromUtf8(text, text + std::strlen(text)));
}

template <class Context>
const char* get_clipboard(Context* /*context*/) {
  static std::string text;
  const auto bytes = sf::Clipboard::getString().toUtf8();
  text.assign(bytes.begin(), bytes.end());
  return text.c_str();
}

}  // namespace

#if SFML_VERSION_MAJOR >= 3

std::optional<WindowEvent> next_event(sf::Window& window) {
  using Event = sf::Event;
  const std::optional<Event> event = window.pollEvent();
  if (!event) return std::nullopt;
  if (event->is<Event::Closed>()) return WindowEvent{.kind = Kind::closed};
  if (event->is<Event::FocusLost>()) return WindowEvent{.kind = Kind::lost_focus};
  if (const auto* text = event->getIf<Event::TextEntered>()) {
    return WindowEvent{.kind = Kind::text, .character = text->unicode};
  }
  if (const auto* key = event->getIf<Event::KeyPressed>()) return key_event(*key, true);
  if (const auto* key = event->getIf<Event::KeyReleased>()) return key_event(*key, false);
  if (const auto* press = event->getIf<Event::MouseButtonPressed>()) {
    return button_event(press->button, press->position, true);
  }
  if (const auto* release = event->getIf<Event::MouseButtonReleased>()) {
    return button_event(release->button, release->position, false);
  }
  if (const auto* motion = event->getIf<Event::MouseMoved>()) {
    return WindowEvent{.kind = Kind::motion, .mouse = motion->position};
  }
  if (const auto* scroll = event->getIf<Event::MouseWheelScrolled>()) {
    return wheel_event(scroll->wheel, scroll->position, scroll->delta);
  }
  return WindowEvent{};
}

sf::Vector2u desktop_size() { return sf::VideoMode::getDesktopMode().size; }

void open_framed(sf::RenderWindow& window, sf::Vector2u size, const sf::String& title) {
  window.create(sf::VideoMode(size), title);
}

bool open_full_screen(sf::RenderWindow& window, const sf::String& title) {
  const sf::VideoMode desktop = sf::VideoMode::getDesktopMode();
  const bool listed = desktop.isValid();
  window.create(desktop, title, sf::Style::None,
                listed ? sf::State::Fullscreen : sf::State::Windowed);
  return listed;
}

void load_texture(sf::Texture& texture, sf::Vector2u size, const std::uint8_t* pixels) {
  if (!texture.resize(size)) fail_to_load_texture();
  texture.update(pixels);
}

#else

std::optional<WindowEvent> next_event(sf::Window& window) {
  sf::Event event{};
  if (!window.pollEvent(event)) return std::nullopt;
  const auto place = [](const auto& mouse) { return sf::Vector2i(mouse.x, mouse.y); };
  switch (event.type) {
    case sf::Event::Closed:
      return WindowEvent{.kind = Kind::closed};
    case sf::Event::LostFocus:
      return WindowEvent{.kind = Kind::lost_focus};
    case sf::Event::TextEntered:
      return WindowEvent{.kind = Kind::text, .character = event.text.unicode};
    case sf::Event::KeyPressed:
    case sf::Event::KeyReleased:
      return key_event(event.key, event.type == sf::Event::KeyPressed);
    case sf::Event::MouseButtonPressed:
    case sf::Event::MouseButtonReleased:
      return button_event(event.mouseButton.button, place(event.mouseButton),
                          event.type == sf::Event::MouseButtonPressed);
    case sf::Event::MouseMoved:
      return WindowEvent{.kind = Kind::motion, .mouse = place(event.mouseMove)};
    case sf::Event::MouseWheelScrolled:
      return wheel_event(event.mouseWheelScroll.wheel, place(event.mouseWheelScroll),
                         event.mouseWheelScroll.delta);
    default:
      return WindowEvent{};
  }
}

sf::Vector2u desktop_size() {
  const sf::VideoMode desktop = sf::VideoMode::getDesktopMode();
  return {desktop.width, desktop.height};
}

void open_framed(sf::RenderWindow& window, sf::Vector2u size, const sf::String& title) {
  window.create({size.x, size.y}, title);
}

bool open_full_screen(sf::RenderWindow& window, const sf::String& title) {
  const sf::VideoMode desktop = sf::VideoMode::getDesktopMode();
  const bool listed = desktop.isValid();
  window.create(desktop, title, listed ? sf::Style::Fullscreen : sf::Style::None);
  return listed;
}

void load_texture(sf::Texture& texture, sf::Vector2u size, const std::uint8_t* pixels) {
  if (!texture.create(size.x, size.y)) fail_to_load_texture();
  texture.update(pixels);
}

#endif

void start_imgui() {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
#if IMGUI_VERSION_NUM >= 19110
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = set_clipboard;
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = get_clipboard;
#else
  io.SetClipboardTextFn = set_clipboard;
  io.GetClipboardTextFn = get_clipboard;
#endif
#if IMGUI_VERSION_NUM >= 18700
  io.ConfigInputTrickleEventQueue = false;
#else
  // Each key is its own index, so `IsKeyPressed` takes an ImGuiKey as it does in later versions.
  for (int key = 0; key < ImGuiKey_COUNT; ++key) io.KeyMap[key] = key;
#endif
}

#if IMGUI_VERSION_NUM >= 18700

void set_imgui_key(ImGuiKey key, bool down) { ImGui::GetIO().AddKeyEvent(key, down); }

void set_imgui_modifiers(bool control, bool shift) {
#if IMGUI_VERSION_NUM >= 18900
  set_imgui_key(ImGuiMod_Ctrl, control);
  set_imgui_key(ImGuiMod_Shift, shift);
#else
  set_imgui_key(ImGuiKey_ModCtrl, control);
  set_imgui_key(ImGuiKey_ModShift, shift);
#endif
}

void set_imgui_mouse(sf::Vector2i place) {
  ImGui::GetIO().AddMousePosEvent(static_cast<float>(place.x), static_cast<float>(place.y));
}

void set_imgui_button(int button, bool down) { ImGui::GetIO().AddMouseButtonEvent(button, down); }

void turn_imgui_wheel(float turns) { ImGui::GetIO().AddMouseWheelEvent(0, turns); }

#else

void set_imgui_key(ImGuiKey key, bool down) { ImGui::GetIO().KeysDown[key] = down; }

void set_imgui_modifiers(bool control, bool shift) {
  ImGui::GetIO().KeyCtrl = control;
  ImGui::GetIO().KeyShift = shift;
}

void set_imgui_mouse(sf::Vector2i place) {
  ImGui::GetIO().MousePos = {static_cast<float>(place.x), static_cast<float>(place.y)};
}

void set_imgui_button(int button, bool down) { ImGui::GetIO().MouseDown[button] = down; }

void turn_imgui_wheel(float turns) { ImGui::GetIO().MouseWheel += turns; }

#endif

void focus_next_item() {
  ImGui::SetWindowFocus();  // Version 1.90.1 looks for the item only where the focus was.
  ImGui::SetKeyboardFocusHere();
}

void push_font(ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(font, font->LegacySize);
#else
  ImGui::PushFont(font);
#endif
}

}  // namespace carom
