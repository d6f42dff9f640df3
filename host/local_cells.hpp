// The host's network: cells on this machine, which start when the first packet is sent.
//
// Each cell is this same program, with a lifeline to the host: a socket on which it is told where
// its fellows run, and whose closing tells either end that the other is gone.
#pragma once

#include <functional>
#include <memory>

#include "cellrt/lane_memory.hpp"
#include "cellrt/network.hpp"
#include "host/descriptor.hpp"
#include "host/options.hpp"
#include "host/socket_folder.hpp"

namespace paraml::host {

/// What a cell inherits.
constexpr int lifelineDescriptor = 3;
constexpr int listenerDescriptor = 4;

std::vector<cellrt::Location> onThisMachine(std::span<const pid_t> pids);

class LocalCells final : public cellrt::Network {
 public:
  LocalCells(const Options& options, std::function<void()> onStart);
  /// Returns once every cell has exited.
  ~LocalCells() override;

  void send(cellrt::Way way, std::span<const cellrt::NodeId> to, std::string packet) override;
  void deliver(Receiver& receiver) override;
  void wait(Receiver& receiver, std::optional<cellrt::Time> deadline,
            std::span<const pollfd> descriptors) override;
  cellrt::Time now() override;
  cellrt::Location locate(cellrt::NodeId cell) override;
  void cut(cellrt::NodeId cell) override;
  std::optional<cellrt::Location> replace(cellrt::NodeId cell, cellrt::Incarnation next) override;
  void rejoin(cellrt::NodeId cell, cellrt::Incarnation incarnation,
              const cellrt::Location& where) override;

 private:
  cellrt::Network& started();
  void launch(cellrt::NodeId cell, cellrt::Incarnation incarnation);
  void introduce(cellrt::NodeId cell);
  void findDead(Receiver& receiver);

  const Options& options_;
  std::function<void()> onStart_;
  std::optional<SocketFolder> folder_;
  std::optional<cellrt::LaneMemory> lane_;
  std::vector<pid_t> pids_;
  std::vector<Descriptor> lifelines_;  ///< None for a cell that has been waited for
  Descriptor anyLifeline_;             ///< Readable when one has closed
  std::unique_ptr<cellrt::Network> network_;
  std::vector<pollfd> watched_;
  cellrt::Time nextCheck_{};
};

}  // namespace paraml::host
