#pragma once

#include "bench/table/session.hpp"

namespace carom::bench {

// Each measures one kind of work, and adds its lines to the table.

// gas_rows.cpp
void dense_row(Session& session);
void thin_row(Session& session);
void large_row(Session& session);
void course_row(Session& session);
void variants_row(Session& session);
void segments_row(Session& session);
void uneven_row(Session& session);
void scaling_row(Session& session);

// parts_row.cpp
void parts_row(Session& session);
void projection_row(Session& session);

// pile_rows.cpp
void box2d_row(Session& session);
void awake_row(Session& session);
void pile_row(Session& session);

// live_rows.cpp
void frames_row(Session& session);
void snapshot_row(Session& session);

// measure_rows.cpp
void pressure_row(Session& session);
void numpy_row(Session& session);

// orbit_rows.cpp
void eight_row(Session& session);
void attracting_row(Session& session);
void cluster_row(Session& session);

// ias15_row.cpp
void ias15_row(Session& session);

// counts_row.cpp
void counts_row(Session& session);

// force_rows.cpp
void forces_row(Session& session);
void threads_row(Session& session);
void force_scaling_row(Session& session);

// trace_rows.cpp
void lookups_row(Session& session);
void reading_row(Session& session);
void sizes_row(Session& session);

}  // namespace carom::bench
