#include "viewer/window/theme.hpp"

#include <cmath>
#include <initializer_list>
#include <string>

#include "viewer/paint/lettering.hpp"

namespace carom {
namespace {

/// Latin, Greek and Cyrillic, for the names of files and bodies.
constexpr ImWchar kGlyphs[] = {0x20, 0x17F, 0x370, 0x3FF, 0x400, 0x45F, 0};

Theme present_theme = Theme::dark;

ImFont* load_font(Face face, float size, float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.OversampleH = 1;
  config.PixelSnapH = true;
  config.RasterizerMultiply = 1.15F;
  if (const std::optional<std::string> file = font_file(face)) {
    return atlas.AddFontFromFileTTF(file->c_str(), std::round(size * scale), &config, kGlyphs);
  }
  config.SizePixels = 13 * std::round(scale);  // It is a bitmap font of that size.
  return atlas.AddFontDefault(&config);
}

}  // namespace

const Palette& colors() { return palette_of(present_theme); }

void apply_theme(Theme theme) {
  present_theme = theme;
  const Palette& palette = colors();
  ImGuiStyle& style = ImGui::GetStyle();
  style.FrameBorderSize = theme == Theme::light ? 1 : 0;  // White fields need an edge.
  const auto set = [&style](std::initializer_list<ImGuiCol> parts, ImVec4 color) {
    for (const ImGuiCol part : parts) style.Colors[part] = color;
  };
  set({ImGuiCol_Text}, tint(palette.text));
  set({ImGuiCol_TextDisabled}, tint(palette.faint));
  set({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, tint(palette.panel));
  set({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_Button, ImGuiCol_ScrollbarGrab},
      tint(palette.button));
  set({ImGuiCol_FrameBg}, tint(palette.well));
  set({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Header},
      tint(mix(palette.panel, palette.button, 0.5F)));
  set({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrabHovered},
      tint(mix(palette.button, palette.accent, 0.2F)));
  set({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
       ImGuiCol_ScrollbarGrabActive},
      tint(mix(palette.button, palette.accent, 0.4F)));
  set({ImGuiCol_CheckMark, ImGuiCol_PlotLines, ImGuiCol_PlotHistogram}, tint(palette.accent));
  set({ImGuiCol_PlotLinesHovered, ImGuiCol_PlotHistogramHovered}, tint(palette.other));
  set({ImGuiCol_TextSelectedBg}, tint(palette.accent, 0.35F));
  set({ImGuiCol_ScrollbarBg, ImGuiCol_NavHighlight}, tint(palette.panel, 0));
}

Fonts apply_sizes(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 5};
  style.ItemSpacing = {6, 6};
  style.ScrollbarSize = 9;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowMinSize = {1, 1};
  // Lines from the font's texture would need it filtered, which costs a software OpenGL dearly.
  style.AntiAliasedLinesUseTex = false;
  style.ScaleAllSizes(scale);
  return {.text = load_font(Face::text, 15, scale),
          .numbers = load_font(Face::numbers, 15, scale),
          .title = load_font(Face::title, 18, scale)};
}

}  // namespace carom
