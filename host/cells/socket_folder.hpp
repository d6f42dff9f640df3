#pragma once

#include <string>
#include <vector>

#include "cellrt/network.hpp"

namespace paraml::host {

/// The private folder for the sockets of one run. It is removed with this object, or when a
/// signal that can be caught ends the program; after any other end, the cells remove it. At most
/// one exists at a time.
class SocketFolder {
 public:
  explicit SocketFolder(cellrt::NodeId nodes);
  SocketFolder(const SocketFolder&) = delete;
  SocketFolder& operator=(const SocketFolder&) = delete;
  ~SocketFolder();

  const std::string& path() const { return path_; }

 private:
  static void onSignal(int signal);
  void remove() const;

  std::string path_;
  std::vector<std::string> sockets_;
};

/// Removes such a folder from another OS process.
void removeSocketFolder(const std::string& path, cellrt::NodeId nodes);

}  // namespace paraml::host
