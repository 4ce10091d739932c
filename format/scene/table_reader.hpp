#pragma once

#include "format/scene/source.hpp"

namespace carom {

/// The constant of mutual gravity in course files and Princeton's.
inline constexpr double kCourseGravityConstant = 6.67e-11;

/// Whether one of the first rows is `terminal` or `gui`.
[[nodiscard]] bool is_course_file(const Source& source);

/// Reads the formats that have a row of numbers for each body: course files, algs4's collision
/// files, and Princeton's N-body and Barnes-Hut files. Throws InputError.
[[nodiscard]] Draft read_table_scene(const Source& source);

}  // namespace carom
