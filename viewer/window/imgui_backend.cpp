#include "viewer/window/imgui_backend.hpp"

#include <imgui.h>

#include <SFML/OpenGL.hpp>
#include <SFML/Window/Clipboard.hpp>
#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

namespace carom {
namespace {

using Key = sf::Keyboard;

using KeyName = std::pair<ImGuiKey, Key::Key>;

constexpr KeyName kKeyMap[] = {{ImGuiKey_Tab, Key::Tab},
                               {ImGuiKey_LeftArrow, Key::Left},
                               {ImGuiKey_RightArrow, Key::Right},
                               {ImGuiKey_UpArrow, Key::Up},
                               {ImGuiKey_DownArrow, Key::Down},
                               {ImGuiKey_Home, Key::Home},
                               {ImGuiKey_End, Key::End},
                               {ImGuiKey_Delete, Key::Delete},
                               {ImGuiKey_Backspace, Key::Backspace},
                               {ImGuiKey_Enter, Key::Enter},
                               {ImGuiKey_Escape, Key::Escape},
                               {ImGuiKey_A, Key::A},
                               {ImGuiKey_C, Key::C},
                               {ImGuiKey_V, Key::V},
                               {ImGuiKey_X, Key::X},
                               {ImGuiKey_Y, Key::Y},
                               {ImGuiKey_Z, Key::Z}};

void set_clipboard(void* /*user*/, const char* text) {
  sf::Clipboard::setString(sf::String::fromUtf8(text, text + std::strlen(text)));
}

const char* get_clipboard(void* /*user*/) {
  static std::string text;
  const auto bytes = sf::Clipboard::getString().toUtf8();
  text.assign(bytes.begin(), bytes.end());
  return text.c_str();
}

/// Whether ImGui reads the key itself, and not the character that it types.
bool is_editing_key(Key::Key key, bool control) {
  const bool is_letter = key >= Key::A && key <= Key::Z;
  return (control || !is_letter) && std::ranges::count(kKeyMap, key, &KeyName::second) > 0;
}

/// Gives ImGui one event. Returns whether it needs a frame to itself.
bool feed(ImGuiIO& io, const sf::Event& event) {
  const auto move_to = [&io](const auto& at) {
    io.MousePos = {static_cast<float>(at.x), static_cast<float>(at.y)};
  };
  switch (event.type) {
    case sf::Event::MouseMoved:
      move_to(event.mouseMove);
      return false;
    case sf::Event::MouseWheelScrolled:
      move_to(event.mouseWheelScroll);
      if (event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel) {
        io.MouseWheel += event.mouseWheelScroll.delta;
      }
      return false;
    case sf::Event::MouseButtonPressed:
    case sf::Event::MouseButtonReleased:
      if (event.mouseButton.button > sf::Mouse::Middle) return false;
      move_to(event.mouseButton);
      io.MouseDown[event.mouseButton.button] = event.type == sf::Event::MouseButtonPressed;
      return true;
    case sf::Event::KeyPressed:
    case sf::Event::KeyReleased: {
      if (event.key.code < 0) return false;
      const bool down = event.type == sf::Event::KeyPressed;
      io.KeyCtrl = event.key.control;
      io.KeyShift = event.key.shift;
      // X reports the modifiers as they were before the event.
      if (event.key.code == Key::LControl || event.key.code == Key::RControl) io.KeyCtrl = down;
      if (event.key.code == Key::LShift || event.key.code == Key::RShift) io.KeyShift = down;
      return std::exchange(io.KeysDown[event.key.code], down) != down &&
             is_editing_key(event.key.code, io.KeyCtrl);
    }
    case sf::Event::TextEntered:
      if (event.text.unicode >= ' ' && event.text.unicode != 0x7F) {
        io.AddInputCharacter(event.text.unicode);
      }
      return !io.WantTextInput;  // Outside a field it is a command, which may open one.
    case sf::Event::LostFocus:
      std::ranges::fill(io.KeysDown, false);
      io.KeyCtrl = io.KeyShift = false;
      return true;
    default:
      return false;
  }
}

/// Whether the mouse's position as a button goes up is new to ImGui, which ignores it by then.
bool releases_after_moving(const sf::Event& event, const std::vector<sf::Event>& taken) {
  return event.type == sf::Event::MouseButtonReleased &&
         std::ranges::count(taken, sf::Event::MouseMoved, &sf::Event::type) > 0;
}

void draw_list(const ImDrawList& list, float window_height) {
  const ImDrawVert* vertices = list.VtxBuffer.Data;
  glVertexPointer(2, GL_FLOAT, sizeof(ImDrawVert), &vertices->pos);
  glTexCoordPointer(2, GL_FLOAT, sizeof(ImDrawVert), &vertices->uv);
  glColorPointer(4, GL_UNSIGNED_BYTE, sizeof(ImDrawVert), &vertices->col);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const ImVec4 clip = command.ClipRect;
    if (clip.z <= clip.x || clip.w <= clip.y) continue;
    glScissor(static_cast<GLint>(clip.x), static_cast<GLint>(window_height - clip.w),
              static_cast<GLsizei>(clip.z - clip.x), static_cast<GLsizei>(clip.w - clip.y));
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                   sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   list.IdxBuffer.Data + command.IdxOffset);
  }
}

}  // namespace

ImguiBackend::ImguiBackend(sf::RenderWindow& window) : window_(window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.SetClipboardTextFn = set_clipboard;
  io.GetClipboardTextFn = get_clipboard;
  for (const auto& [imgui_key, key] : kKeyMap) io.KeyMap[imgui_key] = key;
}

ImguiBackend::~ImguiBackend() { ImGui::DestroyContext(); }

bool ImguiBackend::poll() {
  for (sf::Event event{}; window_.pollEvent(event);) queue_.push_back(event);
  return !queue_.empty();
}

std::vector<sf::Event> ImguiBackend::begin_frame(double seconds) {
  ImGuiIO& io = ImGui::GetIO();
  if (font_texture_.getSize().x == 0) {
    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    font_texture_.create(static_cast<unsigned>(width), static_cast<unsigned>(height));
    font_texture_.update(pixels);
  }

  std::vector<sf::Event> taken;
  bool changed = held_frames_ > 0;
  held_frames_ = std::max(held_frames_ - 1, 0);
  while (!changed && !queue_.empty() && !releases_after_moving(queue_.front(), taken)) {
    taken.push_back(queue_.front());
    queue_.pop_front();
    changed = feed(io, taken.back());
  }

  io.DisplaySize = {static_cast<float>(window_.getSize().x),
                    static_cast<float>(window_.getSize().y)};
  // ImGui repeats a key by the time that it has been down, which one slow frame must not fake.
  io.DeltaTime = static_cast<float>(std::clamp(seconds, 1e-4, 0.05));
  ImGui::NewFrame();
  return taken;
}

void ImguiBackend::end_frame() {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  window_.resetGLStates();
  glViewport(0, 0, static_cast<GLsizei>(data.DisplaySize.x),
             static_cast<GLsizei>(data.DisplaySize.y));
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glOrtho(0, data.DisplaySize.x, data.DisplaySize.y, 0, -1, 1);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  sf::Texture::bind(&font_texture_);
  glEnable(GL_SCISSOR_TEST);
  for (int index = 0; index < data.CmdListsCount; ++index) {
    draw_list(*data.CmdLists[index], data.DisplaySize.y);
  }
  glDisable(GL_SCISSOR_TEST);
  window_.resetGLStates();
}

}  // namespace carom
