find_package(hwy 1.0 REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

carom_sources(sources .)
add_library(carom_core STATIC ${sources})
carom_configure(carom_core)
target_link_libraries(carom_core PRIVATE hwy::hwy TBB::tbb Threads::Threads)
