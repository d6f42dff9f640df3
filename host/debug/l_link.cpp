#include "host/debug/l_link.hpp"

#include <utility>

#include "host/debug/debugger.hpp"

namespace paraml::host::debug {

std::string LLink::command(std::string text) {
  const std::scoped_lock turn(turn_);
  std::unique_lock lock(mutex_);
  command_ = std::move(text);
  changed_.notify_all();
  changed_.wait(lock, [this] { return answer_ || closed_; });
  auto answer = std::exchange(answer_, std::nullopt);
  if (!answer || answer->first == Message::Refusal) {
    throw Refusal(answer ? answer->second : "The debugger has ended.");
  }
  return std::move(answer->second);
}

void LLink::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

gc::Word LLink::take(interp::PrimitiveCall& call) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return call.integer(0) == 0 || !command_.empty() || closed_; });
  return call.heap->makeString(closed_ ? "quit" : std::exchange(command_, "")).bits();
}

gc::Word LLink::give(interp::PrimitiveCall& call) {
  const auto message = static_cast<Message>(call.integer(0));
  if (message == Message::News) {
    news_(call.value(1).text());
  } else {
    const std::scoped_lock lock(mutex_);
    answer_.emplace(message, call.value(1).text());
    changed_.notify_all();
  }
  return gc::Value().bits();
}

}  // namespace paraml::host::debug
