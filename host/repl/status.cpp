#include "host/repl/status.hpp"

#include <fmt/format.h>

namespace paraml::host {
namespace {

constexpr std::string_view cellRow = "{:>4}  {:>8}  {:>9}  {:>7}  {:>10}  {:>14}\n";
constexpr std::string_view processRow = "{:>9}  {:>4}  {:>6}  {}\n";

std::string_view describe(cellrt::frame::Status::Activity activity) {
  using enum cellrt::frame::Status::Activity;
  switch (activity) {
    case Running:
      return "running";
    case Receiving:
      return "waiting for mail";
    case Sleeping:
      return "waiting with a timer";
    case Meeting:
      return "waiting at a meeting point";
    case Sending:
      return "waiting for room in a mailbox";
    case Waiting:
      break;
  }
  return "waiting for a process or a file";
}

}  // namespace

std::string describeCells(cellrt::Cell& host) {
  std::string text =
      fmt::format(cellRow, "cell", "pid", "processes", "running", "bytes sent", "bytes received");
  for (const auto& [cell, status] : host.census().answers()) {
    text += fmt::format(cellRow, cell, host.network().locate(cell).pid, status.load.processes,
                        status.load.runnable, status.sentBytes, status.receivedBytes);
  }
  return text;
}

std::string describeProcesses(cellrt::Cell& host) {
  std::string rows;
  for (const auto& [cell, status] : host.census().answers()) {
    for (const auto& [process, activity, unreadMail] : status.processes) {
      rows += fmt::format(processRow, cellrt::numberOf(process, host.shape()), cell, unreadMail,
                          describe(activity));
    }
    if (status.load.processes > status.processes.size()) {
      rows += fmt::format(processRow, "...", cell, "",
                          fmt::format("{} more", status.load.processes - status.processes.size()));
    }
  }
  return rows.empty() ? "No processes.\n"
                      : fmt::format(processRow, "process", "cell", "unread", "state") + rows;
}

}  // namespace paraml::host
