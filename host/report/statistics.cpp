#include <fmt/core.h>

#include <algorithm>

#include "host/report/report.hpp"
#include "host/report/totals.hpp"
#include "host/report/wording.hpp"

namespace paraml::host {
namespace {

using namespace report;
using cellrt::NodeId;

constexpr std::size_t labelWidth = 14;
constexpr std::size_t lineWidth = 100;
constexpr NodeId cellsPerLine = 32;

/// A label, and a list that wraps beside it. Nothing for an empty list.
std::string entry(std::string_view label, const std::vector<std::string>& items) {
  if (items.empty()) {
    return "";
  }
  std::string text;
  std::string line = fmt::format("{:{}}{}", label, labelWidth, items.front());
  for (const std::string& item : std::span(items).subspan(1)) {
    if (line.size() + item.size() + 3 > lineWidth) {
      text += line + ",\n";
      line = std::string(labelWidth, ' ') + item;
    } else {
      line += ", " + item;
    }
  }
  return text + line + "\n";
}

std::vector<std::string> figures(const RunRecord::Simulation& simulation, bool assumed) {
  std::vector<std::string> items;
  for (const RunRecord::Parameter& figure : simulation.parameters) {
    if (figure.assumed == assumed) {
      items.push_back(fmt::format("{} {:.10g}{}{}", figure.name, figure.value,
                                  figure.unit.empty() ? "" : " ", figure.unit));
    }
  }
  return items;
}

std::string machineAndTime(const RunRecord& run) {
  const std::string cells =
      fmt::format("{} ({}x{})", withCommas(run.shape.cells()), run.shape.rows, run.shape.columns);
  if (!run.simulation) {
    return entry("cells", {cells}) + entry("elapsed time", {durationText(run.elapsed)});
  }
  const RunRecord::Simulation& simulation = *run.simulation;
  return entry("simulated", {simulation.machine, fmt::format("seed {}", simulation.seed)}) +
         entry("published", figures(simulation, false)) +
         entry("assumptions", figures(simulation, true)) + entry("cells", {cells}) +
         entry("virtual time", {durationText(run.elapsed)});
}

/// At most 100, though a cell may work on for a moment after the main program has ended.
double percentOfRun(const RunRecord& run, double time) {
  return std::min(100.0, 100 * time / std::max<std::int64_t>(run.elapsed, 1));
}

std::string meanShares(const RunRecord& run, std::string_view label, const Times& sum,
                       double nodes) {
  std::vector items{fmt::format("{:.1f}% busy", percentOfRun(run, busyTime(sum) / nodes))};
  for (std::size_t activity = 0; activity < sum.size(); ++activity) {
    items.push_back(fmt::format("{:.1f}% {}", percentOfRun(run, sum[activity] / nodes),
                                activityNames[activity]));
  }
  return entry(label, items);
}

/// Nothing for a program without synchronous statements.
std::string barriers(const RunRecord& run) {
  cellrt::Recording::Barriers sum;
  for (const cellrt::Recording& node : run.nodes) {
    sum += node.barriers;
  }
  if (sum.kept + sum.dropped == 0) {
    return "";
  }
  return entry("barriers", {withCommas(sum.kept) + " kept", withCommas(sum.dropped) + " dropped",
                            withCommas(sum.exchanges) + " halo exchanges"});
}

/// A line for each row of the torus, or several for a long row, led by its first cell's number.
std::string busyGrid(const RunRecord& run) {
  std::vector<std::string> shares;
  std::size_t width = 2;
  for (NodeId cell = 0; cell < run.shape.cells(); ++cell) {
    const std::int64_t busy = busyTime(run.nodes[cell].totals);
    shares.push_back(busy == 0 ? "-" : std::to_string(static_cast<int>(percentOfRun(run, busy))));
    width = std::max(width, shares.back().size());
  }

  std::string text = "busy share of each cell, in % (from the cell at the left; - for no work)";
  const std::size_t numberWidth = std::to_string(run.shape.cells() - 1).size();
  for (NodeId cell = 0; cell < run.shape.cells(); ++cell) {
    if (cell % run.shape.columns % cellsPerLine == 0) {
      text += fmt::format("\n{:{}}:", cell, numberWidth);
    }
    text += fmt::format(" {:>{}}", shares[cell], width);
  }
  return text + "\n";
}

std::string trafficTable(const RunRecord& run) {
  const auto row = [](std::string_view net, std::string_view messages, std::string_view bytes) {
    return fmt::format("{:8}{:>14}{:>18}\n", net, messages, bytes);
  };
  std::string text = row("network", "messages", "bytes");
  const auto traffic = trafficByNet(run);
  for (std::size_t net = 0; net < traffic.size(); ++net) {
    text += row(netNames[net], withCommas(traffic[net].messages), withCommas(traffic[net].bytes));
  }
  return text;
}

}  // namespace

std::string statistics(const RunRecord& run) {
  return machineAndTime(run) + meanShares(run, "host", run.nodes[run.shape.host()].totals, 1) +
         meanShares(run, "mean cell", cellTimes(run), run.shape.cells()) + barriers(run) + "\n" +
         busyGrid(run) + "\n" + trafficTable(run);
}

}  // namespace paraml::host
