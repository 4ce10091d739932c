#include "tools/measuring/options.hpp"

#include "tools/simulation_options.hpp"

namespace carom {

std::vector<Option> measure_options() {
  return {{"--from", "T", "Measure from this time on, as after the gas has settled (default: 0)"},
          {"--every", "DT", "The time between samples (default: a hundredth of the time measured)"},
          {"--bins", "N", "Of speeds and rdf: the number of bins"},
          {"--range", "X", "Of speeds and rdf: where the last bin ends"}};
}

MeasureRequest measure_request(const std::string& quantity, const Arguments& arguments) {
  MeasureRequest request{.quantity = quantity_named(quantity),
                         .from = arguments.number("--from").value_or(0),
                         .until = arguments.number("--until"),
                         .every = arguments.positive_number("--every"),
                         .bins = arguments.count("--bins", 1),
                         .range = arguments.positive_number("--range"),
                         .max_work = max_work(arguments)};
  check_request(request);
  return request;
}

}  // namespace carom
