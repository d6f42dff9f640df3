// The debugger on a real cell.
#pragma once

#include "host/debug/agent.hpp"
#include "host/debug/link.hpp"

namespace paraml::host::debug {

class CellSide final : private Agent::Owner, private Link::Owner {
 public:
  interp::Inspector& inspector() { return agent_; }
  /// Gives the network that the cell is to use in place of its own.
  cellrt::Network& interpose(cellrt::Network& network) {
    return link_.emplace(network, static_cast<Link::Owner&>(*this), false);
  }
  void attach(cellrt::Cell& cell) { cell_ = &cell; }

 private:
  void stop(const protocol::Hit& hit) override;
  void print(interp::StandardStream stream, std::string_view text) override;
  cellrt::Cell* cellOf(cellrt::NodeId /*node*/) override { return cell_; }

  void beginLook() override;
  void attend() override;
  void hear(cellrt::NodeId from, std::string_view message) override;
  void beforeSending() override;

  void take(const protocol::Halt& halt);
  void take(const protocol::Orders& orders) { agent_.obey(orders); }
  void take(const protocol::Resume& resume);
  void take(const auto& question);

  void report(protocol::Report kind, std::string text = "");
  void awaitResume();

  Agent agent_{*this};
  std::optional<Link> link_;
  cellrt::Cell* cell_ = nullptr;

  bool halted_ = true;  ///< At first, since no process may run before the breakpoints are known
  bool owesRelease_ = false;
  std::optional<protocol::Hit> hit_;
  protocol::Report printedKind_ = protocol::Report::Output;
  std::string printed_;
};

}  // namespace paraml::host::debug
