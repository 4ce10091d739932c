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
void pile_row(Session& session);

// gravity_rows.cpp
void eight_row(Session& session);
void attracting_row(Session& session);
void forces_row(Session& session);
void threads_row(Session& session);
void force_scaling_row(Session& session);

// trace_rows.cpp
void lookups_row(Session& session);

}  // namespace carom::bench
