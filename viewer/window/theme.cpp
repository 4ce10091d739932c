#include "viewer/window/theme.hpp"

#include <unistd.h>

#include <cmath>
#include <initializer_list>
#include <string>

#include "viewer/paint/palette.hpp"

namespace carom {
namespace {

/// Latin, Greek and Cyrillic, for the names of files and bodies.
constexpr ImWchar kGlyphs[] = {0x20, 0x17F, 0x370, 0x3FF, 0x400, 0x45F, 0};

ImFont* load_font(std::initializer_list<const char*> files, float size, float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.OversampleH = 1;
  config.PixelSnapH = true;
  config.RasterizerMultiply = 1.15F;
  for (const char* file : files) {
    const std::string path = std::string("/usr/share/fonts/") + file;
    if (access(path.c_str(), R_OK) != 0) continue;
    return atlas.AddFontFromFileTTF(path.c_str(), std::round(size * scale), &config, kGlyphs);
  }
  config.SizePixels = 13 * std::round(scale);  // It is a bitmap font of that size.
  return atlas.AddFontDefault(&config);
}

void set_colors(ImGuiStyle& style) {
  using namespace palette;
  const auto set = [&style](std::initializer_list<ImGuiCol> parts, ImVec4 color) {
    for (const ImGuiCol part : parts) style.Colors[part] = color;
  };
  set({ImGuiCol_Text}, tint(kText));
  set({ImGuiCol_TextDisabled}, tint(kFaint));
  set({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, tint(kPanel));
  set({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_Button, ImGuiCol_ScrollbarGrab},
      tint(kButton));
  set({ImGuiCol_FrameBg}, tint(kWell));
  set({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Header},
      tint(mix(kPanel, kButton, 0.5F)));
  set({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrabHovered},
      tint(mix(kButton, kAccent, 0.2F)));
  set({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
       ImGuiCol_ScrollbarGrabActive},
      tint(mix(kButton, kAccent, 0.4F)));
  set({ImGuiCol_CheckMark, ImGuiCol_PlotLines, ImGuiCol_PlotHistogram}, tint(kAccent));
  set({ImGuiCol_PlotLinesHovered, ImGuiCol_PlotHistogramHovered}, tint(kOther));
  set({ImGuiCol_TextSelectedBg}, tint(kAccent, 0.35F));
  set({ImGuiCol_ScrollbarBg, ImGuiCol_NavHighlight}, tint(kPanel, 0));
}

}  // namespace

Fonts apply_theme(float scale) {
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
  set_colors(style);

  // The folders are those of Debian and Ubuntu, then Fedora, then Arch.
  return {
      .text = load_font({"truetype/dejavu/DejaVuSans.ttf", "dejavu-sans-fonts/DejaVuSans.ttf",
                         "TTF/DejaVuSans.ttf", "truetype/liberation/LiberationSans-Regular.ttf"},
                        15, scale),
      .numbers = load_font(
          {"truetype/dejavu/DejaVuSansMono.ttf", "dejavu-sans-mono-fonts/DejaVuSansMono.ttf",
           "TTF/DejaVuSansMono.ttf", "truetype/liberation/LiberationMono-Regular.ttf"},
          15, scale),
      .title =
          load_font({"truetype/dejavu/DejaVuSans-Bold.ttf", "dejavu-sans-fonts/DejaVuSans-Bold.ttf",
                     "TTF/DejaVuSans-Bold.ttf", "truetype/liberation/LiberationSans-Bold.ttf"},
                    18, scale)};
}

}  // namespace carom
