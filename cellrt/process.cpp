#include "cellrt/process.hpp"

#include <fmt/core.h>

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

/// Where the library raises an exception that has come from elsewhere.
constexpr std::string_view relayingFile = "parallel/runtime.sml";

}  // namespace

Process::Process(Cell& cell, Held<ProcessName> name, Role role,
                 std::shared_ptr<const std::string> folder)
    : cell(cell), name(std::move(name)), role(role), folder(std::move(folder)) {}

Process::Extras& Process::extras() {
  if (!extras_) {
    extras_ = std::make_unique<Extras>();
  }
  return *extras_;
}

std::string Process::originOf(gc::Value exception) const {
  const interp::Trace trace = fiber->traceOf(exception);
  std::string text = trace.describe();
  if (!text.empty() && !cell.isHost()) {
    const std::string& machine = cell.options().machine;
    text.insert(
        std::min(text.find('\n'), text.size()),
        fmt::format(", on cell {}{}", cell.self(), machine.empty() ? "" : " of " + machine));
  }
  const bool relayed = extras_ && !extras_->relayedOrigin.empty() &&
                       extras_->relayed.get() == exception && trace.originFile() == relayingFile;
  if (!relayed) {
    return text;
  }
  return extras_->relayedOrigin + (trace.reachesProgram() ? "\n  passed on at " + text : "");
}

void Process::relay(gc::Value exception, std::string origin) {
  extras().relayed = gc::Root(cell.machine().heap(), exception);
  extras().relayedOrigin = std::move(origin);
}

void Process::write(interp::StandardStream stream, std::string_view text) {
  cell.output().write(*this, stream, text);
}

void Process::flush(interp::StandardStream /*stream*/) {
  cell.output().flush(*this);
}

void Process::wakeWhenReadable(int descriptor) {
  cell.output().showPrompt(*this);
  cell.scheduler().wakeWhenReady(*this, descriptor, POLLIN);
}

void Process::wakeWhenWritable(int descriptor) {
  cell.scheduler().wakeWhenReady(*this, descriptor, POLLOUT);
}

void Process::wakeAt(Time time) {
  cell.scheduler().wakeAt(*this, time);
}

Time Process::now() {
  return cell.network().now();
}

void Process::settle(std::int64_t fuelLeft) {
  cell.meter().settle(fuelLeft);
}

std::optional<Process::SimulatedTimes> Process::simulatedTimes() {
  if (!cell.options().simulated) {
    return std::nullopt;
  }
  return SimulatedTimes{cell.options().origin, cell.network().busyTime(), cell.self()};
}

bool Process::hasStandardInput() {
  return cell.isHost();
}

const std::string& Process::programName() {
  return cell.options().programName;
}

std::span<const std::string> Process::arguments() {
  return cell.options().arguments;
}

void Process::setWorkingFolder(std::string path) {
  folder = std::make_shared<const std::string>(std::move(path));
}

std::int64_t Process::freshStamp() {
  return code::firstDynamicStamp + static_cast<std::int64_t>(cell.names().freshId());
}

void Process::atExit(gc::Value action) {
  cell.ending().addAction(action);
}

void Process::exit(int status, bool runActions) {
  cell.ending().exit(*this, status, runActions);
}

}  // namespace paraml::cellrt
