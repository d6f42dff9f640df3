// Programs in the language L. The library compiles and runs them (stdlib/l/), and learns what is
// wanted from CommandLine.name and CommandLine.arguments: no user's text becomes ML.
#pragma once

#include "host/options.hpp"
#include "interp/primitive.hpp"

namespace paraml::host {

/// The values of --grid, --load and --show, as they were typed.
struct LRequest {
  std::string grid;
  std::vector<std::string> loads;
  std::vector<std::string> shown;
};

bool isLProgram(std::string_view name);

/// Checks the request, and makes it the arguments that stdlib/l/request.sml reads.
/// Throws std::invalid_argument.
void settleLProgram(const LRequest& request, Options& options);

/// The ML that runs in an L program's stead.
front::Source driverOfL();

/// From the arguments of the primitive `report_error`: the file, its text, the line, the column,
/// the first byte at fault, the byte after the last, and the message.
front::Diagnostic reportedError(const interp::PrimitiveCall& call);

}  // namespace paraml::host
