#pragma once

// All that differs between SFML 2.5 and 3, and between Dear ImGui 1.86 and 1.92, is behind these.

#include <imgui.h>

#include <SFML/Graphics/RenderWindow.hpp>
#include <SFML/Graphics/Texture.hpp>
#include <SFML/Window/Keyboard.hpp>
#include <cstdint>
#include <optional>

namespace carom {

using Key = sf::Keyboard::Key;

/// What the user did to a window. Only the fields of its kind are set.
struct WindowEvent {
  enum class Kind : std::uint8_t { other, closed, lost_focus, text, key, button, motion, wheel };

  Kind kind = Kind::other;
  bool down = false;  ///< Of a key or a button.
  Key key = Key::Unknown;
  bool control = false;  ///< With a key.
  bool shift = false;
  char32_t character = 0;
  sf::Vector2i mouse{};
  int button = 0;   ///< Left, right, middle and further ones, from 0.
  float turns = 0;  ///< Of the vertical wheel.
};

[[nodiscard]] std::optional<WindowEvent> next_event(sf::Window& window);

[[nodiscard]] sf::Vector2u desktop_size();

/// Opens `window`, anew if it is open, with a frame around `size` pixels.
void open_framed(sf::RenderWindow& window, sf::Vector2u size, const sf::String& title);

/// Opens `window`, anew if it is open, over the whole screen. False if the display lists no modes,
/// as a virtual one may; the window then only lacks a frame, and is still to be placed.
bool open_full_screen(sf::RenderWindow& window, const sf::String& title);

/// Fills `texture` with RGBA pixels. Throws IoError.
void load_texture(sf::Texture& texture, sf::Vector2u size, const std::uint8_t* pixels);

/// Makes ImGui's context, with the system's clipboard. Whatever the functions below are given
/// between two frames, it sees at once in the next.
void start_imgui();

void set_imgui_key(ImGuiKey key, bool down);
void set_imgui_modifiers(bool control, bool shift);
void set_imgui_mouse(sf::Vector2i place);
void set_imgui_button(int button, bool down);
void turn_imgui_wheel(float turns);

/// Gives the keyboard to the next item of the current window, whichever window had it.
void focus_next_item();

/// `ImGui::PushFont`, at the size that the font was loaded in.
void push_font(ImFont* font);

}  // namespace carom
