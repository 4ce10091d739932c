#include "viewer/movie/render.hpp"

#include <fmt/format.h>
#include <png.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "format/trace/trace_reader.hpp"
#include "viewer/movie/ffmpeg.hpp"
#include "viewer/paint/captions.hpp"
#include "viewer/paint/painter.hpp"
#include "viewer/state/text.hpp"

namespace carom {
namespace {

constexpr double kShortestDefaultMovie = 1;  // Seconds.
constexpr double kLongestDefaultMovie = 60;
constexpr double kMostFrames = 1e6;
constexpr int kPaletteFrames = 24;

/// A file beside the output, which is removed unless it is renamed.
class Draft {
 public:
  Draft(const std::string& output, const std::string& ending)
      : output_(output),
        path_(std::filesystem::path(output).replace_filename(
            fmt::format(".carom-render-{}.{}", getpid(), ending))) {
    if (!std::ofstream(path_)) fail();
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { std::remove(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }

  /// The name as ffmpeg must be given it, lest it read a protocol or an option into it.
  [[nodiscard]] std::string url() const { return "file:" + path_; }

  void keep() const {
    if (std::rename(path_.c_str(), output_.c_str()) != 0) fail();
  }

  [[noreturn]] void fail() const {
    throw IoError(output_ + ": cannot be written: " + std::strerror(errno));
  }

 private:
  std::string output_;
  std::string path_;
};

std::vector<std::uint8_t> rgb_bytes(const Canvas& canvas) {
  std::vector<std::uint8_t> bytes;
  for (int y = 0; y < canvas.height(); ++y) {
    for (int x = 0; x < canvas.width(); ++x) {
      const Color color = canvas.at(x, y);
      bytes.insert(bytes.end(), {color.red, color.green, color.blue});
    }
  }
  return bytes;
}

class Renderer {
 public:
  Renderer(Session& session, const RenderRequest& request, PictureFormat format)
      : session_(session), request_(request), format_(format) {
    const Vec2 view = session.camera().fitted_size();
    const Vec2 shape = view * ((format == PictureFormat::gif ? 480 : 960) / max_norm(view));
    const auto even = [](double pixels) { return 2 * std::round(std::max(pixels, 120.0) / 2); };
    session.camera().resize(request.size.value_or(Vec2{even(shape.x), even(shape.y)}));
  }

  void picture() {
    const Draft draft(request_.path, "png");
    reach(request_.from);
    // The mark of an event belongs in a still picture only at that very time.
    show(request_.from);
    show(request_.from);  // In a crowd, the event is looked up once time stands still.
    session_.look().events = session_.event() && session_.event()->time == request_.from;
    draw(number_text(request_.from));
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(canvas_.width());
    image.height = static_cast<png_uint_32>(canvas_.height());
    image.format = PNG_FORMAT_RGB;
    if (png_image_write_to_file(&image, draft.path().c_str(), 0, rgb_bytes(canvas_).data(), 0,
                                nullptr) == 0) {
      draft.fail();
    }
    draft.keep();
  }

  void movie() {
    const bool gif = format_ == PictureFormat::gif;
    const Draft draft(request_.path, gif ? "gif" : "mp4");
    session_.look().events = false;
    frame_rate_ = request_.frame_rate.value_or(gif ? 25 : 60);
    if (gif) {
      frame_rate_ = std::min(frame_rate_, kFastestGif);
      // A pass over a few frames chooses the colours, so that ffmpeg need not hold every frame.
      const Draft colors(request_.path, "png");
      encode({"-vf", "palettegen=max_colors=128:reserve_transparent=1", "-f", "image2", "-update",
              "1", colors.url()},
             kPaletteFrames);
      encode({"-f", "png_pipe", "-i", colors.url(), "-lavfi",
              "paletteuse=dither=none:diff_mode=rectangle", "-f", "gif", draft.url()});
    } else {
      encode({"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-crf", "18",
              "-movflags", "+faststart", "-f", "mp4", draft.url()});
    }
    draft.keep();
  }

 private:
  void report(double fraction) const {
    if (request_.keep_going && !request_.keep_going(fraction)) {
      throw IoError(request_.path + ": interrupted, so not written");
    }
  }

  [[nodiscard]] bool simulating() const {
    const auto grows = [](const Track* track) {
      return track != nullptr && track->feed().temporary() && track->feed().status().growing;
    };
    return grows(&session_.main()) || grows(session_.other());
  }

  /// Waits for simulations, which must have an end, and checks that the run has `time`.
  void reach(double time) {
    for (session_.update(0); simulating(); session_.update(0)) {
      report(0);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    const Feed& feed = session_.main().feed();
    if (time <= feed.end_time()) return;
    const FeedStatus status = feed.status();
    std::string problem = "found time " + number_text(time) + ", but " + session_.main().name() +
                          " ends at " + number_text(std::max(feed.end_time(), 0.0));
    if (status.troubled) problem += ". " + status.note;
    if (!feed.temporary() && (status.troubled || status.growing)) throw DamageError(problem);
    throw InputError(problem);
  }

  void show(double time) {
    session_.playback().seek(time);
    session_.update(0);
    if (session_.main().replay() == nullptr) throw DamageError(session_.main().gap());
  }

  void draw(const std::string& time) {
    paint(session_, canvas_);
    if (!request_.clock) return;
    const Palette& palette = palette_of(session_.look().theme);
    paint_clock(canvas_, palette, time);
    if (session_.look().color_by_speed) paint_speed_key(canvas_, palette, session_.top_speed());
  }

  [[nodiscard]] double default_speed(double duration) const {
    const double speed = session_.playback().speed();
    return duration > 0 ? std::clamp(speed, duration / kLongestDefaultMovie,
                                     duration / kShortestDefaultMovie)
                        : speed;
  }

  /// Sends all frames to ffmpeg, or at most `sample` of them, evenly spread.
  void encode(const std::vector<std::string>& output, int sample = 0) {
    const Vec2 size = session_.camera().viewport();
    std::vector<std::string> arguments{"-f",          "rawvideo",
                                       "-pix_fmt",    "bgr0",
                                       "-video_size", fmt::format("{:.0f}x{:.0f}", size.x, size.y),
                                       "-framerate",  number_text(frame_rate_),
                                       "-i",          "pipe:0"};
    arguments.insert(arguments.end(), output.begin(), output.end());

    reach(request_.to.value_or(request_.from));
    const double to = request_.to.value_or(session_.main().feed().end_time());
    const double duration = to - request_.from;
    const double speed = request_.speed.value_or(default_speed(duration));
    const double steps = std::round(duration / speed * frame_rate_);
    if (steps >= kMostFrames) {
      throw InputError(
          fmt::format("found a movie of {:.3g} frames, expected under a million; raise "
                      "--speed, or narrow --from and --to",
                      steps));
    }
    const int last =
        sample > 0 ? std::min(static_cast<int>(steps), sample) : static_cast<int>(steps);

    session_.keep_in_view(session_.keeps_in_view());  // Each pass is framed afresh.
    Ffmpeg ffmpeg(std::move(arguments));
    for (int frame = 0; frame <= last; ++frame) {
      const double fraction = last > 0 ? static_cast<double>(frame) / last : 0;
      report(sample > 0 ? 0 : fraction);
      show(std::lerp(request_.from, to, fraction));
      draw(running_time_text(session_.time(), speed));
      ffmpeg.write({canvas_.bytes(), canvas_.byte_count()});
    }
    ffmpeg.finish();
  }

  Session& session_;
  const RenderRequest& request_;
  PictureFormat format_;
  double frame_rate_ = 0;
  Canvas canvas_;
};

}  // namespace

PictureFormat picture_format(const std::string& path) {
  std::string ending = std::filesystem::path(path).extension().string();
  for (char& letter : ending) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  if (ending == ".png") return PictureFormat::png;
  if (ending == ".gif") return PictureFormat::gif;
  if (ending == ".mp4") return PictureFormat::mp4;
  throw InputError("-o: found " + path + ", expected a name that ends in .png, .gif or .mp4");
}

void render(Session& session, const RenderRequest& request) {
  const PictureFormat format = picture_format(request.path);
  if (is_trace_file(request.path)) throw InputError(request.path + " is a trace; it is left alone");
  Renderer renderer(session, request, format);
  if (format == PictureFormat::png) {
    renderer.picture();
  } else {
    renderer.movie();
  }
}

}  // namespace carom
