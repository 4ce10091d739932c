#include "format/scene/answers_file.hpp"

#include <algorithm>
#include <limits>

#include "core/base/errors.hpp"
#include "format/scene/rows.hpp"

namespace carom {
namespace {

bool is_nan(std::string_view field) {
  return field == "nan" || field == "NaN" || field == "NAN" || field == "-nan";
}

BodyState read_state(const Source& source, const FieldReader& reader, const Row& row) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const std::vector<std::string> fields = reader.split(row, 4);
  if (fields.size() != 4) source.refuse(row.line, excerpt(row.text), "x y vx vy");
  if (std::ranges::all_of(fields, is_nan)) return {{kNan, kNan}, {kNan, kNan}};
  return {{reader.number(row, fields[0], "x"), reader.number(row, fields[1], "y")},
          {reader.number(row, fields[2], "vx"), reader.number(row, fields[3], "vy")}};
}

}  // namespace

std::vector<AnswerLine> parse_answers(std::string_view bytes, const std::string& name,
                                      std::size_t expected) {
  const Source source(bytes, name);
  const FieldReader reader(source);
  std::vector<AnswerLine> lines;
  std::size_t titles = 0;
  Rows rows(source.text());
  while (const std::optional<Row> row = rows.next()) {
    if (titles == lines.size() && !looks_numeric(reader.split(*row, 4).front())) ++titles;
    AnswerLine& line = lines.emplace_back(AnswerLine{.line = row->line});
    try {
      line.state = read_state(source, reader, *row);
    } catch (const InputError& error) {
      line.fault = std::string_view(error.what()).substr(source.at(row->line, "").size());
    }
  }
  const std::size_t surplus = lines.size() - std::min(lines.size(), expected);
  lines.erase(lines.begin(),
              lines.begin() + static_cast<std::ptrdiff_t>(std::min(titles, surplus)));
  return lines;
}

}  // namespace carom
