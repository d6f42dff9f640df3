#include "host/debug/cell_side.hpp"

#include "cellrt/cell.hpp"
#include "host/debug/encoding.hpp"

namespace paraml::host::debug {

using protocol::Report;

void CellSide::report(Report kind, std::string text) {
  const cellrt::NodeId host = cell_->shape().host();
  text += static_cast<char>(kind);
  link_->tell({&host, 1}, std::move(text));
}

void CellSide::print(interp::StandardStream stream, std::string_view text) {
  const Report kind = stream == interp::StandardStream::Output ? Report::Output : Report::Errors;
  if (kind != printedKind_) {
    beforeSending();
  }
  printedKind_ = kind;
  printed_ += text;
}

/// So a line is at the host before anything that it has caused.
void CellSide::beforeSending() {
  if (!printed_.empty()) {
    report(printedKind_, std::exchange(printed_, {}));
  }
}

void CellSide::stop(const protocol::Hit& hit) {
  hit_ = hit;
  halted_ = true;
  owesRelease_ = false;
  link_->freeze();
  report(Report::Alert);
  awaitResume();
}

void CellSide::awaitResume() {
  while (halted_) {
    link_->listen({});
  }
}

void CellSide::beginLook() {
  if (std::exchange(owesRelease_, false) && !agent_.steppedProcessIsGone()) {
    report(Report::Released);
  }
}

void CellSide::attend() {
  if (halted_) {
    awaitResume();
  } else if (agent_.steppedProcessIsGone()) {
    stop({.cause = State::Cause::Step, .node = cell_->self()});
  }
}

void CellSide::take(const protocol::Halt& /*halt*/) {
  if (!std::exchange(halted_, true)) {
    link_->freeze();
  }
  beforeSending();
  report(Report::Answer, encode(std::exchange(hit_, std::nullopt)));
}

void CellSide::take(const protocol::Resume& resume) {
  halted_ = false;
  owesRelease_ = resume.step.has_value();
  link_->thaw(cellrt::Time(resume.pausedNanoseconds));
  agent_.resume(resume.step);
}

void CellSide::take(const auto& question) {
  try {
    report(Report::Answer, encode(agent_.answer(*cell_, question)));
  } catch (const Refusal& refusal) {
    report(Report::Refused, refusal.what());
  }
}

void CellSide::hear(cellrt::NodeId from, std::string_view message) {
  if (from == cell_->shape().host()) {
    std::visit([&](const auto& request) { take(request); },
               decode<protocol::Request>(std::string(message)));
  }
}

}  // namespace paraml::host::debug
