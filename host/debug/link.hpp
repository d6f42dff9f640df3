// A node's network under the debugger. It carries the debugger's own messages beside the program's,
// and during a stop it holds back the program's and keeps the clock still. The node knows nothing
// of either, so time-outs do not fire, and no count of packets is upset.
#pragma once

#include <deque>

#include "cellrt/network.hpp"

namespace paraml::host::debug {

class Link final : public cellrt::Network, private cellrt::Network::Receiver {
 public:
  using NodeId = cellrt::NodeId;
  using Time = cellrt::Time;
  using Receiver = cellrt::Network::Receiver;

  class Owner {
   public:
    /// The node looks at the network, and so has had a turn since the last time.
    virtual void beginLook() = 0;
    /// After each look. It may stop the program.
    virtual void attend() = 0;
    virtual void hear(NodeId from, std::string_view message) = 0;
    /// Before each of the program's packets.
    virtual void beforeSending() {}
    virtual void noteLoss(NodeId /*cell*/) {}
    virtual void noteReplacement(NodeId /*cell*/) {}
    /// A descriptor that must end any wait when it is readable.
    virtual std::optional<int> doorbell() { return std::nullopt; }

   protected:
    ~Owner() = default;
  };

  /// A simulation has no messages of the debugger's, and its clock stops by itself.
  Link(cellrt::Network& inner, Owner& owner, bool simulated)
      : inner_(inner), owner_(owner), simulated_(simulated), awakeSince_(inner.now()) {}

  void tell(std::span<const NodeId> to, std::string message);

  /// From now on the program's packets are held back.
  void freeze();
  /// Waits for a message, a descriptor or so much real time.
  void listen(std::span<const pollfd> descriptors, std::optional<Time> patience = std::nullopt);
  /// How long the clock has stood still in all.
  Time paused();
  /// Lets the clock go on, so far behind the real one.
  void thaw(Time paused);

  /// Before the network goes, whose memory a block may be in.
  void dropHeld() { held_.clear(); }

  void send(cellrt::Way way, std::span<const NodeId> to, std::string packet) override;
  bool carriesBlocks() override { return inner_.carriesBlocks(); }
  void sendBlock(std::span<const NodeId> to, const marshal::SharedBlock& block) override {
    inner_.sendBlock(to, block);
  }
  marshal::SharedBlock makeBlock(std::size_t size) override { return inner_.makeBlock(size); }
  bool isNear(NodeId node) override { return inner_.isNear(node); }
  void deliver(Receiver& receiver) override;
  void wait(Receiver& receiver, std::optional<Time> deadline,
            std::span<const pollfd> descriptors) override;
  Time now() override;
  std::int64_t sliceFuel() override { return inner_.sliceFuel(); }
  void spend(std::int64_t fuel, std::int64_t helpers) override { inner_.spend(fuel, helpers); }
  /// Also on a real machine.
  Time busyTime() override;
  cellrt::Location locate(NodeId cell) override { return inner_.locate(cell); }
  void cut(NodeId cell) override;
  std::optional<cellrt::Location> replace(NodeId cell, cellrt::Incarnation next) override {
    return inner_.replace(cell, next);
  }
  void rejoin(NodeId cell, cellrt::Incarnation incarnation, const cellrt::Location& where) override;

 private:
  struct Arrival {
    enum class Kind : std::uint8_t { Packet, Block, Loss };

    Kind kind;
    NodeId from;
    std::string text;
    marshal::SharedBlock block;
  };

  void receive(NodeId from, std::string_view packet) override;
  void receiveBlock(NodeId from, marshal::SharedBlock block) override;
  void lose(NodeId cell, const std::string& reason) override;

  void look(Receiver& receiver, const auto& lookInner);
  void handOver(Receiver& receiver);
  bool holds() const { return receiver_ == nullptr || frozen_ || !held_.empty(); }

  cellrt::Network& inner_;
  Owner& owner_;
  bool simulated_;
  Receiver* receiver_ = nullptr;  ///< While the node looks at the network
  std::deque<Arrival> held_;
  std::vector<pollfd> watched_;

  bool frozen_ = false;
  Time frozenAt_{};  ///< The clock never shows less
  Time paused_{};
  Time busy_{};
  std::optional<Time> awakeSince_;
};

}  // namespace paraml::host::debug
