#include "host/options.hpp"

#include <fmt/format.h>

#include "cellrt/cell.hpp"
#include "host/descriptor.hpp"
#include "host/text.hpp"

namespace paraml::host {
namespace {

constexpr std::size_t stressNurseryBytes = 4096;

constexpr std::uint64_t usualSharingMegabytes = 256;
/// Simulated cells are all in this OS process, and forget only what is beyond their budgets.
constexpr std::uint64_t simulatedSharingMegabytes = 4096;

std::optional<std::uint32_t> parseCount(std::string_view text) {
  const std::uint64_t count = parseNumber(text).value_or(0);
  return count >= 1 && count <= cellrt::Shape::maxCells ? std::optional<std::uint32_t>(count)
                                                        : std::nullopt;
}

}  // namespace

interp::MachineOptions Options::machineOptions() const {
  return {.engine = engine,
          .heap = {.nurseryBytes = stress ? stressNurseryBytes : 0,
                   .limitBytes = heapMegabytes.value_or(0) << 20U},
          .moveStacks = stress,
          .stackLimitBytes =
              stackMegabytes ? *stackMegabytes << 20U : interp::MachineOptions().stackLimitBytes};
}

cellrt::CellOptions Options::cellOptions(cellrt::NodeId node) const {
  const std::uint64_t megabytes = sharingMegabytes.value_or(
      simulated ? std::min(usualSharingMegabytes, simulatedSharingMegabytes / shape.nodes())
                : usualSharingMegabytes);
  return {.shape = shape,
          .self = node,
          .programName = program(),
          .arguments = arguments,
          .folder = startingFolder(),
          .interactive = command == Command::Repl || servesRepl,
          .simulated = simulated.has_value(),
          .sharingBytes = std::min(megabytes, mostMegabytes) << 20U,
          .detail = detail,
          .origin = origin};
}

cellrt::Shape squarestShape(cellrt::NodeId cells) {
  std::uint32_t rows = 1;
  for (std::uint32_t divisor = 2; divisor * divisor <= cells; ++divisor) {
    rows = cells % divisor == 0 ? divisor : rows;
  }
  return {rows, cells / rows};
}

std::optional<cellrt::Shape> parseShape(std::string_view text) {
  const std::size_t times = text.find('x');
  const std::optional<std::uint32_t> first = parseCount(text.substr(0, times));
  if (!first || times == std::string_view::npos) {
    return first ? std::optional(squarestShape(*first)) : std::nullopt;
  }
  const std::optional<std::uint32_t> columns = parseCount(text.substr(times + 1));
  if (!columns || *first * *columns > cellrt::Shape::maxCells) {
    return std::nullopt;
  }
  return cellrt::Shape{*first, *columns};
}

std::vector<std::string> cellCommandLine(const Options& options) {
  std::vector<std::string> words{
      fmt::format("--cells={}x{}", options.shape.rows, options.shape.columns),
      options.engine == interp::EngineKind::Native ? "--engine=native" : "--engine=interp",
      fmt::format("--detail={}", static_cast<int>(options.detail))};
  if (options.sharingMegabytes) {
    words.push_back(fmt::format("--sharing={}", *options.sharingMegabytes));
  }
  if (options.stackMegabytes) {
    words.push_back(fmt::format("--max-stack={}", *options.stackMegabytes));
  }
  if (options.heapMegabytes) {
    words.push_back(fmt::format("--max-heap={}", *options.heapMegabytes));
  }
  if (options.stress) {
    words.emplace_back("--stress");
  }
  if (options.command == Options::Command::Repl) {
    words.emplace_back("--serves-repl");
  }
  if (options.servesDebugger) {
    words.emplace_back("--serves-debugger");
  }
  if (options.gcStats) {
    words.emplace_back("--gc-stats");
  }
  words.push_back(options.program());
  words.insert(words.end(), options.arguments.begin(), options.arguments.end());
  return words;
}

}  // namespace paraml::host
