#include "cellrt/output.hpp"

#include "cellrt/cell.hpp"
#include "interp/inspector.hpp"

namespace paraml::cellrt {
namespace {

using interp::StandardStream;

constexpr std::uint64_t unacknowledgedLimit = std::uint64_t{1} << 20U;

std::string& partialLine(Process& process, StandardStream stream) {
  return process.extras().partialLines[stream == StandardStream::Output ? 0 : 1];
}

}  // namespace

void Output::write(Process& process, StandardStream stream, std::string_view text) {
  if (writesDirectly(process)) {
    cell_.supervisor().writeMain(stream, text);
    return;
  }
  std::string& partial = partialLine(process, stream);
  const std::size_t whole = text.rfind('\n') + 1;
  if (whole > 0) {
    partial.append(text.substr(0, whole));
    print(process, {.stream = stream, .text = partial});
    partial.clear();
  }
  partial.append(text.substr(whole));
}

void Output::flush(Process& process) {
  if (cell_.isHost()) {
    cell_.supervisor().flush(writesDirectly(process));
    cell_.scheduler().wake(process);
    return;
  }
  // Even a process that has printed nothing may follow one that has, and now start a command.
  print(process, {.flush = true});
  Scheduler::wakeWith(process, waiters_);
}

void Output::showPrompt(const Process& process) {
  if (writesDirectly(process)) {
    cell_.supervisor().flush(true);
  }
}

void Output::finishLines(Process& process) {
  for (const StandardStream stream : {StandardStream::Output, StandardStream::Error}) {
    const std::string partial = std::exchange(partialLine(process, stream), {});
    if (!partial.empty()) {
      print(process, {.stream = stream, .text = partial});
    }
  }
}

bool Output::pausePrinter(Process& process) {
  const Process::Extras* extras = process.extrasIfAny();
  if (extras == nullptr || extras->printMark <= acknowledged_ + unacknowledgedLimit) {
    return false;
  }
  Scheduler::wakeWith(process, waiters_);
  return true;
}

void Output::receive(const frame::Printed& printed) {
  acknowledged_ = printed.mark;
  cell_.post().releaseHeld(acknowledged_);
  std::vector<Process*> served;
  for (const Wait& wait : waiters_) {
    if (wait.process->extras().printMark <= acknowledged_) {
      served.push_back(wait.process);
    }
  }
  for (Process* process : served) {
    cell_.scheduler().wake(*process);
  }
}

void Output::receive(NodeId from, const frame::Print& print) {
  if (cell_.machine().inspector() == nullptr) {
    cell_.supervisor().writeLines(print.stream, print.text);
  }
  if (print.flush) {
    cell_.supervisor().flush(false);
  }
  received_[from] += print.extent();
  owesAcknowledgement_ = true;
}

void Output::acknowledge(NodeId from) {
  if (std::exchange(owesAcknowledgement_, false)) {
    cell_.post().send(from, frame::Printed{.mark = received_[from]});
  }
}

bool Output::writesDirectly(const Process& process) const {
  return cell_.isHost() && process.role == Process::Role::Main;
}

void Output::print(Process& process, frame::Print print) {
  if (cell_.isHost()) {
    cell_.supervisor().writeLines(print.stream, print.text);
    return;
  }
  if (interp::Inspector* inspector = cell_.machine().inspector()) {
    inspector->print(print.stream, print.text);
  }
  sent_ += print.extent();
  process.extras().printMark = sent_;
  cell_.post().send(cell_.shape().host(), print);
}

}  // namespace paraml::cellrt
