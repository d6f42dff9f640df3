// Carries commands from any thread to stdlib/debug/service.sml, and its answers and news back.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "interp/primitive.hpp"

namespace paraml::host::debug {

class LLink {
 public:
  /// `news` is called on the program's thread.
  explicit LLink(std::function<void(std::string_view)> news) : news_(std::move(news)) {}

  /// Waits for the answer. Throws Refusal.
  std::string command(std::string text);

  /// Tells the service to return, and refuses all commands from now on.
  void close();

  // The service's primitives.
  gc::Word take(interp::PrimitiveCall& call);
  gc::Word give(interp::PrimitiveCall& call);

 private:
  enum class Message : std::uint8_t { Reply, Refusal, News };

  std::function<void(std::string_view)> news_;
  std::mutex turn_;  ///< Held for the whole of a command
  std::mutex mutex_;
  std::condition_variable changed_;
  std::string command_;
  std::optional<std::pair<Message, std::string>> answer_;
  bool closed_ = false;
};

}  // namespace paraml::host::debug
