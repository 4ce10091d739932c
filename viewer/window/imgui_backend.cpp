#include "viewer/window/imgui_backend.hpp"

#include <imgui.h>

#include <SFML/OpenGL.hpp>
#include <algorithm>
#include <utility>

namespace carom {
namespace {

using Kind = WindowEvent::Kind;
using KeyName = std::pair<ImGuiKey, Key>;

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

/// Whether the mouse's position as a button goes up is new to ImGui, which ignores it by then.
bool releases_after_moving(const WindowEvent& event, const std::vector<WindowEvent>& taken) {
  return event.kind == Kind::button && !event.down &&
         std::ranges::count(taken, Kind::motion, &WindowEvent::kind) > 0;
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

ImguiBackend::ImguiBackend(sf::RenderWindow& window) : window_(window) { start_imgui(); }

ImguiBackend::~ImguiBackend() { ImGui::DestroyContext(); }

bool ImguiBackend::poll() {
  while (const std::optional<WindowEvent> event = next_event(window_)) queue_.push_back(*event);
  return !queue_.empty();
}

bool ImguiBackend::feed_key(const WindowEvent& event) {
  // X reports the modifiers as they were before the event.
  const auto is = [&](Key left, Key right) { return event.key == left || event.key == right; };
  const bool control = is(Key::LControl, Key::RControl) ? event.down : event.control;
  set_imgui_modifiers(control, is(Key::LShift, Key::RShift) ? event.down : event.shift);

  const KeyName* const name = std::ranges::find(kKeyMap, event.key, &KeyName::second);
  if (name == std::end(kKeyMap)) return false;
  set_imgui_key(name->first, event.down);
  const bool changed =
      event.down ? keys_down_.insert(name->first).second : keys_down_.erase(name->first) > 0;
  // Of a plain letter, ImGui reads only the character that it types.
  return changed && (control || event.key < Key::A || event.key > Key::Z);
}

bool ImguiBackend::feed(const WindowEvent& event) {
  ImGuiIO& io = ImGui::GetIO();
  switch (event.kind) {
    case Kind::motion:
    case Kind::wheel:
      set_imgui_mouse(event.mouse);
      turn_imgui_wheel(event.turns);
      return false;
    case Kind::button:
      if (event.button > ImGuiMouseButton_Middle) return false;
      set_imgui_mouse(event.mouse);
      set_imgui_button(event.button, event.down);
      return true;
    case Kind::key:
      return feed_key(event);
    case Kind::text:
      if (event.character >= ' ' && event.character != 0x7F) io.AddInputCharacter(event.character);
      return !io.WantTextInput;  // Outside a field it is a command, which may open one.
    case Kind::lost_focus:
      for (const ImGuiKey key : std::exchange(keys_down_, {})) set_imgui_key(key, false);
      set_imgui_modifiers(false, false);
      return true;
    default:
      return false;
  }
}

std::vector<WindowEvent> ImguiBackend::begin_frame(double seconds) {
  ImGuiIO& io = ImGui::GetIO();
  if (font_texture_.getSize().x == 0) {
    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    load_texture(font_texture_, sf::Vector2u(sf::Vector2i(width, height)), pixels);
  }

  std::vector<WindowEvent> taken;
  bool changed = held_frames_ > 0;
  held_frames_ = std::max(held_frames_ - 1, 0);
  while (!changed && !queue_.empty() && !releases_after_moving(queue_.front(), taken)) {
    taken.push_back(queue_.front());
    queue_.pop_front();
    changed = feed(taken.back());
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
