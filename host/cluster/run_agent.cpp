#include <fmt/format.h>

#include <cstring>
#include <iostream>

#include "cellrt/pulse.hpp"
#include "cellrt/system.hpp"
#include "cellrt/tcp.hpp"
#include "host/cluster/invitation.hpp"
#include "host/cluster/messages.hpp"
#include "host/commands.hpp"
#include "lang/support/overloaded.hpp"

namespace paraml::host {
namespace {

using namespace std::chrono_literals;
using cellrt::TcpLink;
using cellrt::Time;

/// Each of the host's addresses is tried so long after the one before.
constexpr Time headStart = 100ms;
constexpr Time leastCallLimit = 10s;

/// No cell, and no program that one starts, will find it in its environment.
Invitation takeInvitation() {
  std::string line;
  if (char* value = std::getenv(invitationVariable)) {
    line = value;
    std::memset(value, 0, line.size());
    unsetenv(invitationVariable);
  } else {
    std::getline(std::cin, line);
  }
  return Invitation::parse(line);
}

class Agent {
 public:
  Agent(Invitation invitation, const Posting& posting)
      : invitation_(std::move(invitation)), pulse_(invitation_.timeout) {
    Whereabouts whereabouts{.addresses = usableAddresses(invitation_.interface)};
    whereabouts.hostEnd = callHost();
    whereabouts.ownEnd = invitation_.interface.empty() ? addressOf(link_->connection())
                                                       : whereabouts.addresses.front().text;
    tell(message::Hello{posting, whereabouts});
  }

  /// Returns when the host has dismissed this machine, or is gone.
  void serve() {
    while (!link_->update()) {
      if (briefed_) {
        watchCrew();
      }
      for (zmq::message_t bytes; cellrt::tryReceive(link_->dealer(), bytes);) {
        ToAgent order = decodeForAgent(bytes.to_string());
        if (std::holds_alternative<message::Dismiss>(order)) {
          return;
        }
        obey(order);
      }
      std::array<pollfd, 3> watched{
          {{.fd = link_->newsDescriptor(), .events = POLLIN},
           {.fd = link_->dealer().get(zmq::sockopt::fd), .events = POLLIN},
           {.fd = briefed_ ? crew_->descriptor() : -1, .events = POLLIN}}};
      cellrt::sleepUntil(briefed_ ? std::optional(pulse_.next()) : std::nullopt, watched);
    }
  }

 private:
  /// Gives the address at which the host has answered.
  std::string callHost() {
    const std::vector<std::string>& addresses = invitation_.addresses;
    std::vector<std::unique_ptr<TcpLink>> calls;
    std::vector<pollfd> watched;
    cellrt::Pulse pulse(std::max(leastCallLimit, invitation_.timeout));
    Time nextCall{};
    for (std::int64_t beats = 0; beats <= pulse.patience();) {
      const Time now = cellrt::systemTime();
      beats += pulse.beats(now) ? 1 : 0;
      if (calls.size() < addresses.size() && now >= nextCall) {
        calls.push_back(std::make_unique<TcpLink>(
            context_, invitation_.key, endpointOf(addresses[calls.size()], invitation_.port),
            invitation_.timeout));
        watched.push_back({.fd = calls.back()->newsDescriptor(), .events = POLLIN});
        nextCall = now + headStart;
      }
      for (std::size_t index = 0; index < calls.size(); ++index) {
        calls[index]->update();
        if (calls[index]->established()) {
          link_ = std::move(calls[index]);
          return addresses[index];
        }
      }
      const auto refused = [](const auto& call) { return call->wasRefused(); };
      if (calls.size() == addresses.size() && std::ranges::all_of(calls, refused)) {
        throw std::runtime_error(fmt::format("the host has refused the key of {}", thisMachine()));
      }
      cellrt::sleepUntil(now + headStart, watched);
    }
    throw std::runtime_error(
        fmt::format("{} cannot reach the host at port {} of {}; is a firewall or NAT between them?",
                    thisMachine(), invitation_.port, fmt::join(addresses, " or ")));
  }

  void tell(const ToHost& message) {
    cellrt::trySend(link_->dealer(), zmq::message_t(encodeForHost(message)));
  }

  void obey(ToAgent& order) {
    std::visit(Overloaded{[&](const CrewPlan& plan) { startCrew(plan); },
                          [&](Directory& directory) {
                            // The clocks of two machines may be far apart.
                            directory.origin = cellrt::systemTime();
                            crew_->brief(std::move(directory));
                            briefed_ = true;
                          },
                          [&](message::Beat) { tell(message::Alive()); },
                          [&](message::Replace replace) {
                            tell(message::Replaced{
                                crew_->replace(replace.cell, replace.next).value_or(0)});
                          },
                          [](message::Dismiss) {}},
               order);
  }

  void startCrew(const CrewPlan& plan) {
    secureDescriptors(plan.shape, true);
    std::vector<Descriptor> listeners;
    message::Started started;
    for (cellrt::NodeId count = 0; count < plan.cells; ++count) {
      listeners.push_back(listenByTcp(invitation_.interface));
      started.ports.push_back(portOf(listeners.back().get()));
    }
    started.pids = crew_.emplace(plan, std::move(listeners)).pids();
    tell(started);
  }

  void watchCrew() {
    if (pulse_.beats(cellrt::systemTime())) {
      crew_->beat();
    }
    for (const Loss& loss : crew_->takeLosses()) {
      tell(loss);
    }
    for (const cellrt::Complaint& complaint : crew_->takeComplaints()) {
      tell(complaint);
    }
  }

  Invitation invitation_;
  cellrt::Pulse pulse_;
  zmq::context_t context_;
  std::unique_ptr<TcpLink> link_;
  std::optional<Crew> crew_;
  bool briefed_ = false;
};

}  // namespace

int runAgent(const Options& options) {
  Invitation invitation = takeInvitation();
  if (const std::optional<Posting> posting = findPosting(invitation.launcher, options.rank)) {
    Agent(std::move(invitation), *posting).serve();
  }
  return 0;
}

}  // namespace paraml::host
