#include "viewer/paint/lettering.hpp"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H

#include <map>
#include <memory>

namespace carom {
namespace {

/// The file of the font that fontconfig likes best for `name`, if ImGui can read it.
std::optional<std::string> match_font(FcConfig* config, const char* name) {
  using Pattern = std::unique_ptr<FcPattern, void (*)(FcPattern*)>;
  const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>(name)), FcPatternDestroy);
  FcConfigSubstitute(config, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Pattern found(FcFontMatch(config, wanted.get(), &result), FcPatternDestroy);
  const auto text = [&found](const char* property) -> std::string {
    FcChar8* value = nullptr;
    if (!found || FcPatternGetString(found.get(), property, 0, &value) != FcResultMatch) return "";
    return reinterpret_cast<const char*>(value);
  };
  return text(FC_FONTFORMAT) == "TrueType" ? std::optional(text(FC_FILE)) : std::nullopt;
}

/// By `Face`. Fontconfig's own default configuration would never be freed.
auto match_fonts() {
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcInitLoadConfigAndFonts(),
                                                              FcConfigDestroy);
  return std::array{match_font(config.get(), "DejaVu Sans,sans\\-serif:fontformat=TrueType"),
                    match_font(config.get(), "DejaVu Sans Mono,monospace:fontformat=TrueType"),
                    match_font(config.get(), "DejaVu Sans,sans\\-serif:bold:fontformat=TrueType")};
}

}  // namespace

std::optional<std::string> font_file(Face face) {
  static const auto files = match_fonts();
  return files.at(static_cast<std::size_t>(face));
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
  FT_Library library = nullptr;
  if (!file || FT_Init_FreeType(&library) != 0) return;
  const std::unique_ptr<FT_LibraryRec_, FT_Error (*)(FT_Library)> owner(library, FT_Done_FreeType);
  constexpr FT_Pos kPixel = 64;  // In FreeType's units.
  FT_Size_RequestRec size{FT_SIZE_REQUEST_TYPE_REAL_DIM, 0, height * kPixel, 0, 0};
  FT_Face face = nullptr;
  if (FT_New_Face(library, file->c_str(), 0, &face) != 0 || FT_Request_Size(face, &size) != 0)
    return;
  const auto in_pixels = [](FT_Pos length) {
    return static_cast<int>((length + kPixel / 2) / kPixel);
  };
  const int ascent = in_pixels(FT_MulFix(face->ascender, face->size->metrics.y_scale));
  for (int letter = '!'; letter <= '~'; ++letter) {
    if (FT_Load_Char(face, letter, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0)
      continue;
    const FT_GlyphSlotRec& drawn = *face->glyph;
    const FT_Bitmap& bitmap = drawn.bitmap;
    glyphs_[letter] = {
        .left = drawn.bitmap_left,
        .top = ascent - drawn.bitmap_top,
        .columns = bitmap.pitch,
        .opacities = {bitmap.buffer, bitmap.buffer + std::ptrdiff_t{bitmap.pitch} * bitmap.rows}};
    if (letter == '0') advance_ = in_pixels(drawn.advance.x);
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
