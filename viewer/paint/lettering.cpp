#include "viewer/paint/lettering.hpp"

#include <stb_truetype.h>
#include <unistd.h>

#include <cmath>
#include <map>

#include "format/scene/source.hpp"

namespace carom {

std::optional<std::string> font_file(Face face) {
  // The folders are those of Debian and Ubuntu, then Fedora, then Arch.
  constexpr std::array<std::array<const char*, 4>, 3> kFiles{
      {{"truetype/dejavu/DejaVuSans.ttf", "dejavu-sans-fonts/DejaVuSans.ttf", "TTF/DejaVuSans.ttf",
        "truetype/liberation/LiberationSans-Regular.ttf"},
       {"truetype/dejavu/DejaVuSansMono.ttf", "dejavu-sans-mono-fonts/DejaVuSansMono.ttf",
        "TTF/DejaVuSansMono.ttf", "truetype/liberation/LiberationMono-Regular.ttf"},
       {"truetype/dejavu/DejaVuSans-Bold.ttf", "dejavu-sans-fonts/DejaVuSans-Bold.ttf",
        "TTF/DejaVuSans-Bold.ttf", "truetype/liberation/LiberationSans-Bold.ttf"}}};
  for (const char* file : kFiles.at(static_cast<std::size_t>(face))) {
    std::string path = std::string("/usr/share/fonts/") + file;
    if (access(path.c_str(), R_OK) == 0) return path;
  }
  return {};
}

std::optional<std::string> lettering_problem() {
  if (font_file(Face::numbers)) return {};
  return "labels and the clock need a font; install one (sudo apt install fonts-dejavu-core)";
}

const Lettering& Lettering::of_height(int height) {
  static std::map<int, Lettering> made;
  return made.try_emplace(height, height).first->second;
}

Lettering::Lettering(int height) : height_(height) {
  const std::optional<std::string> file = font_file(Face::numbers);
  if (!file) return;
  const std::string bytes = read_bytes(*file);
  stbtt_fontinfo font{};
  if (stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(bytes.data()), 0) == 0) return;
  const float scale = stbtt_ScaleForPixelHeight(&font, static_cast<float>(height));
  const auto in_pixels = [scale](int units) {
    return static_cast<int>(std::lround(scale * static_cast<float>(units)));
  };
  int ascent = 0;
  stbtt_GetFontVMetrics(&font, &ascent, nullptr, nullptr);
  stbtt_GetCodepointHMetrics(&font, '0', &advance_, nullptr);
  advance_ = in_pixels(advance_);
  for (int letter = '!'; letter <= '~'; ++letter) {
    Glyph& glyph = glyphs_[letter];
    int rows = 0;
    unsigned char* bitmap = stbtt_GetCodepointBitmap(&font, scale, scale, letter, &glyph.columns,
                                                     &rows, &glyph.left, &glyph.top);
    glyph.opacities.assign(bitmap, bitmap + std::ptrdiff_t{rows} * glyph.columns);
    glyph.top += in_pixels(ascent);
    stbtt_FreeBitmap(bitmap, nullptr);
  }
}

Vec2 Lettering::size(std::string_view text) const {
  return {static_cast<double>(text.size()) * advance_, static_cast<double>(height_)};
}

void Lettering::write(Canvas& canvas, Vec2 corner, std::string_view text, Color color) const {
  auto left = static_cast<int>(std::lround(corner.x));
  const auto top = static_cast<int>(std::lround(corner.y));
  for (const char letter : text) {
    const Glyph& glyph = glyphs_.at(static_cast<unsigned char>(letter));
    canvas.stencil(left + glyph.left, top + glyph.top, glyph.columns, glyph.opacities, color);
    left += advance_;
  }
}

}  // namespace carom
