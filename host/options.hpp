// The command line.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cellrt/recording.hpp"
#include "cellrt/simulator/machine_model.hpp"
#include "host/cluster/launcher.hpp"
#include "interp/machine.hpp"
#include "lang/compiler.hpp"
#include "lang/front/frontend.hpp"

namespace paraml::cellrt {
struct CellOptions;
}

namespace paraml::host {

constexpr int failureStatus = 1;
constexpr int usageStatus = 2;

constexpr std::uint64_t mostMegabytes = std::uint64_t{1} << 40U;

struct Options {
  enum class Command : std::uint8_t { Repl, Run, Check, Scale, Debug, Agent, Cell };

  Command command = Command::Repl;
  std::vector<std::string> files;
  std::vector<std::string> arguments;
  front::PathVariables pathVariables;

  cellrt::Shape shape;
  interp::EngineKind engine = interp::defaultEngine();
  bool sharesMemory = true;
  std::optional<std::uint64_t> sharingMegabytes;
  std::optional<std::uint64_t> stackMegabytes;
  std::optional<std::uint64_t> heapMegabytes;
  bool stress = false;
  bool gcStats = false;
  lang::CompilerOptions compiler;

  cellrt::Time timeout = std::chrono::seconds(10);
  std::optional<ClusterOptions> cluster;  ///< With it, the shape is known only after the launch
  bool dryRun = false;

  std::optional<cellrt::MachineModel> simulated;
  std::uint64_t seed = 0;
  std::uint64_t faults = 0;    ///< How many cells the simulator kills
  std::uint64_t explored = 0;  ///< How many seeds to compare

  bool stats = false;
  std::string traceFile;
  std::string reportFile;
  cellrt::Detail detail = cellrt::Detail::Nothing;
  cellrt::Time origin{};  ///< When the run began

  std::uint16_t port = 0;  ///< Of the debugger's page; with 0, the system chooses

  // Only for Command::Cell.
  bool servesRepl = false;
  bool servesDebugger = false;  ///< On the host, that the cells are to
  cellrt::NodeId self = 0;
  std::string socketFolder;

  std::optional<std::uint32_t> rank;  ///< Only for Command::Agent

  /// What CommandLine.name gives.
  std::string program() const { return files.empty() ? "paraml" : files.front(); }
  interp::MachineOptions machineOptions() const;
  cellrt::CellOptions cellOptions(cellrt::NodeId node) const;
};

cellrt::Shape squarestShape(cellrt::NodeId cells);

/// "N" gives the squarest torus of N cells, and "ROWSxCOLS" that one.
std::optional<cellrt::Shape> parseShape(std::string_view text);

/// Takes the words after the program's name. If they ask for help or are wrong, prints what there
/// is to say, and gives the exit status.
std::variant<Options, int> parseCommandLine(std::vector<std::string> words);

/// The options and operands that all the cells of this host have in common.
std::vector<std::string> cellCommandLine(const Options& options);

}  // namespace paraml::host
