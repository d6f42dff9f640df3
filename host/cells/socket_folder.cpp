#include "host/cells/socket_folder.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "cellrt/zeromq_network.hpp"
#include "host/descriptor.hpp"

namespace paraml::host {
namespace {

/// A socket's whole path must fit in 107 characters.
constexpr std::size_t longestParent = 80;

constexpr std::array endingSignals{SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};

std::atomic<const SocketFolder*> current = nullptr;

std::string parentFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const std::string parent = chosen != nullptr ? chosen : "";
  return parent.starts_with('/') && parent.size() <= longestParent ? parent : "/tmp";
}

/// ML stacks have no room for a signal handler.
void ensureSignalStack() {
  static std::array<char, std::size_t{1} << 16U> memory;
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) != 0) {
    stack = {.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
    sigaltstack(&stack, nullptr);
  }
}

}  // namespace

SocketFolder::SocketFolder(cellrt::NodeId nodes) : path_(parentFolder() + "/paraml-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) {
    throwSystemError("cannot make a folder for the cells' sockets in " + parentFolder());
  }
  for (cellrt::NodeId node = 0; node < nodes; ++node) {
    sockets_.push_back(cellrt::socketPath(path_, node));
  }
  current = this;
  ensureSignalStack();
  for (const int signal : endingSignals) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_DFL) {
      action.sa_handler = onSignal;
      action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
      sigaction(signal, &action, nullptr);
    }
  }
}

SocketFolder::~SocketFolder() {
  remove();
  current = nullptr;
}

void SocketFolder::onSignal(int signal) {
  if (const SocketFolder* folder = current) {
    folder->remove();
  }
  raise(signal);
}

void SocketFolder::remove() const {
  for (const std::string& socket : sockets_) {
    unlink(socket.c_str());
  }
  rmdir(path_.c_str());
}

void removeSocketFolder(const std::string& path, cellrt::NodeId nodes) {
  for (cellrt::NodeId node = 0; node < nodes; ++node) {
    unlink(cellrt::socketPath(path, node).c_str());
  }
  rmdir(path.c_str());
}

}  // namespace paraml::host
