#include "host/l_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <set>
#include <stdexcept>

#include "host/text.hpp"

namespace paraml::host {
namespace {

/// So that POSITION fits.
constexpr std::uint64_t mostElements = std::numeric_limits<std::int32_t>::max();

[[noreturn]] void expected(std::string_view option, std::string_view wanted,
                           std::string_view found) {
  throw std::invalid_argument(
      fmt::format("{}: expected {}, but found \"{}\"", option, wanted, found));
}

bool isVariable(std::string_view name) {
  const auto isPart = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '\'';
  };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::ranges::all_of(name, isPart);
}

void addGrid(const std::string& grid, std::vector<std::string>& words) {
  const std::size_t times = grid.find_first_of("xX");
  const std::uint64_t rows = parseNumber(grid.substr(0, times)).value_or(0);
  const std::uint64_t columns =
      times == std::string::npos ? 0 : parseNumber(grid.substr(times + 1)).value_or(0);
  if (rows == 0 || columns == 0 || rows > mostElements / columns) {
    expected("--grid", fmt::format("ROWSxCOLS, for 1 to {} elements", mostElements), grid);
  }
  words.insert(words.end(), {"--grid", std::to_string(rows), std::to_string(columns)});
}

void addLoads(const std::vector<std::string>& loads, std::vector<std::string>& words) {
  std::set<std::string> loaded;
  for (const std::string& load : loads) {
    const std::size_t equals = std::min(load.find('='), load.size());
    const std::string name = load.substr(0, equals);
    if (!isVariable(name) || equals + 1 >= load.size()) {
      expected("--load", "VARIABLE=FILE", load);
    }
    if (!loaded.insert(name).second) {
      throw std::invalid_argument(fmt::format("--load: {} is loaded twice", name));
    }
    words.insert(words.end(), {"--load", name, load.substr(equals + 1)});
  }
}

}  // namespace

bool isLProgram(std::string_view name) {
  return name.ends_with(".l") || name.ends_with(".L");
}

void settleLProgram(const LRequest& request, Options& options) {
  if (std::ranges::none_of(options.files, isLProgram)) {
    if (!request.grid.empty() || !request.loads.empty() || !request.shown.empty()) {
      throw std::invalid_argument("--grid, --load and --show are for a program in L (FILE.l)");
    }
    return;
  }
  if (options.files.size() > 1 || !options.arguments.empty()) {
    throw std::invalid_argument(
        fmt::format("unexpected \"{}\": a program in L is one file, and options stand before it",
                    options.files.size() > 1 ? options.files[1] : options.arguments[0]));
  }
  const bool onlyCheck = options.command == Options::Command::Check;
  std::vector<std::string>& words = options.arguments;
  if (!request.grid.empty()) {
    addGrid(request.grid, words);
  } else if (request.loads.empty() && !onlyCheck) {
    throw std::invalid_argument("a program in L needs --grid ROWSxCOLS");
  }
  addLoads(request.loads, words);
  for (const std::string& name : request.shown) {
    if (!isVariable(name)) {
      expected("--show", "a variable", name);
    }
    words.insert(words.end(), {"--show", name});
  }
  if (onlyCheck) {
    words.emplace_back("--check");
  }
}

front::Source driverOfL() {
  return {"L", "val () = L.main ()\n"};
}

front::Diagnostic reportedError(const interp::PrimitiveCall& call) {
  front::Diagnostic diagnostic{.place = {.file = std::string(call.value(0).text()),
                                         .line = static_cast<std::uint32_t>(call.integer(2)),
                                         .column = static_cast<std::uint32_t>(call.integer(3))},
                               .message = std::string(call.value(6).text())};
  diagnostic.place.quote(call.value(1).text(), call.integer(4), call.integer(5));
  return diagnostic;
}

}  // namespace paraml::host
