#include "format/scene/table_reader.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <functional>
#include <utility>

#include "core/base/huge_pages.hpp"
#include "core/base/parallel.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/check_scene.hpp"
#include "core/scene/point_masses.hpp"
#include "format/scene/point_masses.hpp"
#include "format/scene/rows.hpp"

namespace carom {
namespace {

constexpr int kMaxTitleRows = 100;
constexpr std::array kDiscColumns{"x", "y", "vx", "vy", "radius", "mass", "red", "green", "blue"};
constexpr std::array kPointColumns{"x", "y", "vx", "vy", "mass", "red", "green", "blue"};

enum class Mode : std::uint8_t { none, terminal, gui };

Mode mode_of(const Row& row) {
  const std::vector<std::string> fields = split_fields(row.text, true);
  if (fields.size() != 1) return Mode::none;
  const std::string word = lower_case(fields[0]);
  if (word == "gui") return Mode::gui;
  return word == "terminal" ? Mode::terminal : Mode::none;
}

std::string count_of(std::size_t count, const std::string& thing) {
  return std::to_string(count) + " " + thing + (count == 1 ? "" : "s");
}

/// Sets a colour from three numbers. False if they had to be clamped.
bool set_color(Body& body, std::span<const double, 3> rgb) {
  const auto channel = [](double value) {
    return static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0));
  };
  body.color = {channel(rgb[0]), channel(rgb[1]), channel(rgb[2])};
  return std::ranges::all_of(rgb, [](double value) { return value >= 0 && value <= 255; });
}

class TableReader {
 public:
  explicit TableReader(const Source& source)
      : source_(source), reader_(source), rows_(source.text()) {}

  Draft read() && {
    if (is_course_file(source_)) {
      read_course();
    } else {
      read_without_mode();
    }
    // Lines are wanted only for a message, so they are found again rather than kept.
    const auto line_of = [bodies = first_body_, size_line = size_line_](
                             ScenePart part, std::size_t index, std::string_view key) {
      if (part != ScenePart::body) return key == "size" ? size_line : 0;
      Rows rows = bodies;
      for (std::size_t k = 0; k <= index; ++k) (void)rows.next();
      return rows.line();
    };
    return {std::move(loaded_), line_of, std::move(describe_world_)};
  }

 private:
  void read_course() {
    Row row = next_row("`terminal` or `gui`");
    for (; mode_of(row) == Mode::none; row = next_row("`terminal` or `gui`")) {
      if (is_numeric(row)) reader_.refuse(row, excerpt(row.text), "`terminal` or `gui`");
    }
    scene_.gui = mode_of(row) == Mode::gui;
    const double side = read_length("the side of the square");
    scene_.world = {.size = {side, side}, .gravity_constant = kCourseGravityConstant};
    read_discs(read_count("discs"));
    read_queries();
  }

  /// The other formats start with a count, and differ in the rows that follow.
  void read_without_mode() {
    const std::optional<Row> first = rows_.peek();
    for (int titles = 0; rows_.peek() && !is_numeric(*rows_.peek()); ++titles) {
      const Row title = *rows_.next();
      if (titles < kMaxTitleRows) continue;
      source_.refuse(title.line, "more title lines than the limit",
                     "at most " + std::to_string(kMaxTitleRows) + " before the scene");
    }
    Rows ahead = rows_;
    const auto count = ahead.next();
    const auto second = ahead.next();
    if (count && second && is_numeric(*count) && reader_.split(*count, 1).size() == 1) {
      if (reader_.split(*second, 1).size() > 1) return read_algs4();
      read_heading(ahead);
      const auto body = ahead.next();
      const std::size_t columns = body ? reader_.split(*body, 2).size() : 0;
      const bool discs = columns == kDiscColumns.size() || (columns == 6 && is_numeric(*body));
      if (body && !discs) return read_princeton();
    }
    reader_.refuse(*first, excerpt(first->text),
                   "`terminal` or `gui`, a TOML table such as [world], or a count and its bodies");
  }

  void read_algs4() {
    scene_.world = {.size = {1, 1}};
    read_discs(read_count("discs"));
    finish_bodies();
    loaded_.notes.push_back(source_.at(
        0, "read as an algs4 collision file: assumed walls around the unit square, no gravity"));
  }

  void read_princeton() {
    const std::size_t count = read_count("bodies");
    const double radius = read_length("the radius of the universe");
    order_ = {"x", "y", "vx", "vy", "mass|m"};
    bool colored = false;
    for (const Row& row : take_body_rows(count)) colored |= read_point_mass(row);
    finish_bodies();
    scene_.world = colored
                       ? galaxy_world(count, radius, kCourseGravityConstant, kBarnesHutSoftening)
                       : point_mass_world(radius, kCourseGravityConstant);
    describe_world_ = [colored](const World& world) {
      return describe_point_mass_world(world, colored);
    };
  }

  Row next_row(const std::string& expected) {
    const std::optional<Row> row = rows_.next();
    if (!row) source_.refuse(rows_.line() + 1, "the end of the file", expected);
    return *row;
  }

  [[nodiscard]] bool is_numeric(const Row& row) const {
    return std::ranges::all_of(reader_.split(row, 2), looks_numeric);
  }

  /// Passes the names and units of columns.
  void read_heading(Rows& rows) {
    for (int k = 0; k < 2 && rows.peek() && reader_.is_prose(*rows.peek(), 2); ++k) {
      order_.read_heading(rows.next()->text);
    }
  }

  [[nodiscard]] std::string only_field(const Row& row, const std::string& what) const {
    const auto fields = reader_.split(row, 1);
    if (fields.size() != 1) reader_.refuse(row, excerpt(row.text), what + ", alone on a line");
    return fields.front();
  }

  double read_length(const std::string& what) {
    const Row row = next_row(what);
    const double length = reader_.number(row, only_field(row, what), what);
    if (length <= 0) reader_.refuse(row, number_text(length) + " for " + what, "over 0");
    size_line_ = row.line;
    return length;
  }

  std::size_t read_count(const std::string& things) {
    const std::string what = "the number of " + things;
    const Row row = next_row(what);
    const std::int64_t count = reader_.whole(row, only_field(row, what), what);
    const bool limited = things != "queries";
    if (count < 0 || (limited && count > kMaxBodies)) {
      reader_.refuse(row, std::to_string(count) + " for " + what,
                     limited ? "0 to " + body_limit_text() : "0 or more");
    }
    count_line_ = row.line;
    return static_cast<std::size_t>(count);
  }

  [[nodiscard]] std::string announced(std::size_t count) const {
    return "line " + std::to_string(count_line_) + " announces " + std::to_string(count);
  }

  /// Up to `count` rows. A short file is refused later, so that a bad row is reported first.
  std::vector<Row> take_body_rows(std::size_t count) {
    if (count > 0) read_heading(rows_);
    first_body_ = rows_;
    body_count_ = count;
    std::vector<Row> rows;
    rows.reserve(std::min(count, source_.text().size() / 10));
    while (rows.size() < count) {
      const std::optional<Row> row = rows_.next();
      if (!row) break;
      rows.push_back(*row);
      // Too short for a body: reading it will throw, and the rest need not be allocated.
      if (row->text.size() < 9) break;
    }
    return rows;
  }

  void require_all_bodies() const {
    if (scene_.bodies.size() == body_count_) return;
    source_.refuse(rows_.line() + 1,
                   "the end of the file after " + count_of(scene_.bodies.size(), "row"),
                   "more: " + announced(body_count_));
  }

  /// These formats allow prose after the data, but one more row hints at a wrong count.
  void finish_bodies() {
    require_all_bodies();
    const std::optional<Row> row = rows_.peek();
    if (row && looks_numeric(reader_.split(*row, 2).front())) {
      warn(row->line, "this row and all after it are ignored: " + announced(body_count_));
    }
  }

  void read_discs(std::size_t count) {
    constexpr std::size_t kBlock = 4096;
    struct Outcome {
      std::exception_ptr error;
      std::size_t clamped_line = 0;
    };
    order_ = {"x", "y", "vx", "vy", "radius|r", "mass|m"};
    const std::vector<Row> rows = take_body_rows(count);
    reserve_table(scene_.bodies, rows.size());
    scene_.bodies.resize(rows.size());
    std::vector<Outcome> outcomes((rows.size() + kBlock - 1) / kBlock);
    parallel_for(outcomes.size(), [&](std::size_t block) {
      Outcome& outcome = outcomes[block];
      try {
        for (std::size_t k = block * kBlock; k < std::min(rows.size(), (block + 1) * kBlock); ++k) {
          if (!read_disc(rows[k], k, scene_.bodies[k]) && outcome.clamped_line == 0) {
            outcome.clamped_line = rows[k].line;
          }
        }
      } catch (...) {
        outcome.error = std::current_exception();
      }
    });
    for (const Outcome& outcome : outcomes) {
      if (outcome.error) std::rethrow_exception(outcome.error);
      if (outcome.clamped_line > 0) warn_of_color(outcome.clamped_line);
    }
    require_all_bodies();
  }

  /// False if the colour had to be clamped.
  bool read_disc(const Row& row, std::size_t index, Body& body) const {
    std::array<double, kDiscColumns.size()> numbers{};
    std::size_t count = reader_.read_plain(row, numbers);
    order_.arrange(numbers);
    if (count != 6 && count != numbers.size()) {
      auto fields = reader_.split(row, numbers.size());
      order_.arrange(fields);
      count = fields.size();
      for (std::size_t k = 0; k < std::min(count, numbers.size()); ++k) {
        numbers[k] = reader_.number(row, fields[k], kDiscColumns[k]);
      }
      if (count != 6 && count != numbers.size()) {
        reader_.refuse(row, count_of(count, "field") + " in " + excerpt(row.text),
                       "9 for disc " + std::to_string(index) +
                           " (x y vx vy radius mass red green blue) or 6 without the colour; " +
                           announced(body_count_));
      }
    }
    body.position = {numbers[0], numbers[1]};
    body.velocity = {numbers[2], numbers[3]};
    body.radius = numbers[4];
    body.mass = numbers[5];
    if (body.radius <= 0) {
      reader_.refuse(row, "radius = " + number_text(body.radius), "a number above 0");
    }
    return count == 6 || set_color(body, std::span(numbers).last<3>());
  }

  /// True if the row has a colour, as those of Barnes-Hut files do.
  bool read_point_mass(const Row& row) {
    std::array<double, kPointColumns.size()> numbers{};
    std::size_t count = reader_.read_plain(row, numbers);
    order_.arrange(numbers);
    Body body;
    if (count != numbers.size()) {
      auto fields = reader_.split(row, numbers.size());
      order_.arrange(fields);
      if (fields.size() == 6 && !looks_numeric(fields.back())) {
        const std::string name = fields.back().substr(0, fields.back().rfind('.'));
        if (find_not_utf8(fields.back()) != std::string::npos) {
          reader_.refuse(row, excerpt(fields.back()), kExpectedEncoding);
        }
        body.color = color_of_picture(name);
        scene_.names.emplace(scene_.bodies.size(), name);
        fields.pop_back();
      }
      count = fields.size();
      for (std::size_t k = 0; k < std::min(count, numbers.size()); ++k) {
        numbers[k] = reader_.number(row, fields[k], kPointColumns[k]);
      }
      if (count != 5 && count != numbers.size()) {
        reader_.refuse(
            row, count_of(count, "number") + " in " + excerpt(row.text),
            "x y vx vy mass, then a picture's name or red green blue; " + announced(body_count_));
      }
    }
    body.position = {numbers[0], numbers[1]};
    body.velocity = {numbers[2], numbers[3]};
    body.mass = numbers[4];
    if (count > 5 && !set_color(body, std::span(numbers).last<3>())) warn_of_color(row.line);
    scene_.bodies.push_back(body);
    return count > 5;
  }

  void read_queries() {
    const std::optional<Row> first = rows_.peek();
    if (!first || reader_.is_prose(*first, 2)) {
      return warn(first ? first->line : rows_.line(), "no queries follow the discs");
    }
    if (reader_.split(*first, 1).size() >= 6) {
      source_.refuse(first->line, "one more disc",
                     "the number of queries: " + announced(body_count_));
    }
    const std::size_t count = read_count("queries");
    order_ = ColumnOrder::of_queries();
    if (count > 0) read_heading(rows_);
    while (scene_.queries.size() < count) {
      const std::optional<Row> row = rows_.next();
      if (!row || !read_query(*row)) {
        return warn(row ? row->line : rows_.line(), "the queries end after " +
                                                        std::to_string(scene_.queries.size()) +
                                                        ", but " + announced(count));
      }
    }
    if (const auto row = rows_.next()) {
      warn(row->line, "this line and all after it are ignored: they follow the last query");
    }
  }

  /// False for prose.
  bool read_query(const Row& row) {
    if (const std::optional<Query> query = reader_.plain_query(row, order_)) {
      scene_.queries.push_back(*query);
      return true;
    }
    if (reader_.is_prose(row, 3)) return false;
    auto fields = reader_.split(row, 2);
    order_.arrange(fields);
    if (fields.size() != 2) {
      reader_.refuse(row, count_of(fields.size(), "field") + " in " + excerpt(row.text),
                     "2 for a query: its time and the index of a disc");
    }
    scene_.queries.push_back({reader_.number(row, fields[0], "the time of a query"),
                              reader_.whole(row, fields[1], "the index of a disc")});
    return true;
  }

  void warn(std::size_t line, std::string_view message) {
    loaded_.warnings.push_back(source_.at(line, message));
  }

  void warn_of_color(std::size_t line) {
    if (!std::exchange(warned_of_color_, true)) warn(line, "a colour is outside 0 to 255");
  }

  const Source& source_;
  FieldReader reader_;
  Rows rows_;
  Rows first_body_{{}};
  ColumnOrder order_;  ///< Of the rows that are being read.
  LoadedScene loaded_;
  Scene& scene_ = loaded_.scene;
  std::function<std::string(const World&)> describe_world_;
  std::size_t size_line_ = 0;
  std::size_t count_line_ = 0;  ///< Of the count read last.
  std::size_t body_count_ = 0;
  bool warned_of_color_ = false;
};

}  // namespace

bool is_course_file(const Source& source) {
  Rows rows(source.text());
  for (int k = 0; k <= kMaxTitleRows; ++k) {
    const std::optional<Row> row = rows.next();
    if (row && mode_of(*row) != Mode::none) return true;
  }
  return false;
}

Draft read_table_scene(const Source& source) { return TableReader(source).read(); }

}  // namespace carom
