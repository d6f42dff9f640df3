// The host's network when the cells are real: it passes packets on, and reports lost cells.
#pragma once

#include <functional>
#include <memory>

#include "cellrt/pulse.hpp"
#include "host/cells/crew.hpp"

namespace paraml::host {

/// Starts, watches and replaces the cells. When it goes, so have they.
class Keeper {
 public:
  virtual ~Keeper() = default;

  /// The host's end of the network. It is called once, and before all the rest.
  virtual std::unique_ptr<cellrt::Network> connect() = 0;

  /// To be called at each beat of a Pulse.
  virtual void beat() = 0;

  /// Readable when there is news, if `takeLosses` was the last call.
  virtual int descriptor() const = 0;
  /// Gives each incarnation at most once.
  virtual std::vector<Loss> takeLosses() = 0;

  virtual std::optional<cellrt::Location> replace(cellrt::NodeId cell,
                                                  cellrt::Incarnation next) = 0;
};

class RealCells final : public cellrt::Network {
 public:
  /// It connects when it is first needed, and then calls `onStart`.
  RealCells(std::unique_ptr<Keeper> keeper, cellrt::Time timeout, std::function<void()> onStart);

  void send(cellrt::Way way, std::span<const cellrt::NodeId> to, std::string packet) override;
  bool carriesBlocks() override { return true; }
  void sendBlock(std::span<const cellrt::NodeId> to, const marshal::SharedBlock& block) override;
  marshal::SharedBlock makeBlock(std::size_t size) override;
  bool isNear(cellrt::NodeId node) override { return started().isNear(node); }
  void deliver(Receiver& receiver) override;
  void wait(Receiver& receiver, std::optional<cellrt::Time> deadline,
            std::span<const pollfd> descriptors) override;
  cellrt::Time now() override;
  cellrt::Location locate(cellrt::NodeId cell) override;
  void cut(cellrt::NodeId cell) override;
  std::optional<cellrt::Location> replace(cellrt::NodeId cell, cellrt::Incarnation next) override;
  void rejoin(cellrt::NodeId cell, cellrt::Incarnation incarnation,
              const cellrt::Location& where) override;

  /// Connects now, if it has not yet.
  cellrt::Network& started();

 private:
  void findLost(Receiver& receiver);

  std::unique_ptr<Keeper> keeper_;
  std::function<void()> onStart_;
  std::unique_ptr<cellrt::Network> network_;
  cellrt::Pulse pulse_;
  cellrt::Time nextLook_{};
  bool mustLook_ = false;  ///< The keeper's descriptor may not show its news
  std::vector<pollfd> watched_;
};

}  // namespace paraml::host
