#include "cellrt/simulator/simulator.hpp"

#include <cfenv>
#include <cmath>

#include "cellrt/system.hpp"

namespace paraml::cellrt {
namespace {

/// Short, so that a busy cell soon answers: 2 ms on the AP1000.
constexpr std::int64_t usualSliceFuel = 25'000;

/// A host that waits is let go after so many steps, to write output and look for Ctrl-C.
constexpr std::uint64_t stepsBetweenPauses = 2048;

/// A wait for the world outside takes no virtual time, if it is over this soon.
constexpr Time outsideGrace = std::chrono::seconds(1);

/// A deadline from 2100 on never comes. Longer waits are cut to the greatest int of nanoseconds, in
/// 2116, and a clock that got there would wrap round.
constexpr Time endOfTime = std::chrono::seconds(4'102'444'800);

constexpr std::int64_t picosecondsPerNanosecond = 1000;

/// No real process has a number from here on, so a signal for a simulated cell harms none.
constexpr std::int64_t firstPid = std::int64_t{1} << 23U;

}  // namespace

class Simulator::Node final : public Network {
 public:
  Node(Simulator& simulator, NodeId self, double picosecondsPerFuel)
      : self(self), simulator_(simulator), picosecondsPerFuel_(std::llround(picosecondsPerFuel)) {}

  void send(Way way, std::span<const NodeId> to, std::string packet) override {
    simulator_.startCells();
    Transit::Content content{self, way, {}, std::move(packet)};
    std::ranges::copy_if(to, std::back_inserter(content.to),
                         [&](NodeId node) { return !cut_.contains(node); });
    if (content.to.empty()) {
      return;
    }
    if (way.kind != Way::Kind::Chores && netOf(way, simulator_.shape_, self, to[0]) != Net::S) {
      work(simulator_.fabric_.setUp());
    }
    simulator_.departures_.push(
        {clock, ++simulator_.serial_, std::make_shared<Transit::Content>(std::move(content))});
  }

  void deliver(Receiver& receiver) override {
    if (self == simulator_.shape_.host()) {
      if (cell->idle()) {
        return;
      }
      simulator_.advance(std::nullopt);
    }
    handOver(receiver);
  }

  void wait(Receiver& receiver, std::optional<Time> /*deadline*/,
            std::span<const pollfd> descriptors) override {
    if (simulator_.advance(descriptors)) {
      handOver(receiver);
    }
  }

  Time now() override { return clock; }

  void spend(std::int64_t fuel, std::int64_t helpers) override {
    picoseconds_ += fuel * (picosecondsPerFuel_ / helpers);
    work(Time(picoseconds_ / picosecondsPerNanosecond));
    picoseconds_ %= picosecondsPerNanosecond;
  }

  Time busyTime() override { return busy_; }
  std::int64_t sliceFuel() override { return simulator_.chance_.slice(usualSliceFuel); }
  Location locate(NodeId number) override { return {"simulated", firstPid + number}; }

  void cut(NodeId number) override { cut_.insert(number); }
  void rejoin(NodeId number, Incarnation /*incarnation*/, const Location& /*where*/) override {
    cut_.erase(number);
  }
  std::optional<Location> replace(NodeId number, Incarnation next) override {
    simulator_.revive(*simulator_.nodes_[number], next);
    return locate(number);
  }

  void die() {
    cell = nullptr;
    turn.reset();
    inbox = {};
    chores = {};
    cut_.clear();
    roundingMode = FE_TONEAREST;
  }

  const NodeId self;
  std::uint64_t birth = 0;  ///< Packets with an earlier serial are to or from a cell that died
  Cell* cell = nullptr;
  Time clock = epoch;
  std::optional<Turn> turn;
  Queue<Transit> inbox;
  Queue<Transit> chores;
  int roundingMode = FE_TONEAREST;

 private:
  void work(Time duration) {
    clock += duration;
    busy_ += duration;
  }

  void handOver(Receiver& receiver) {
    // Answering takes time, in which more arrives; that is for the next step.
    const Time began = clock;
    for (Queue<Transit>* queue : {&inbox, &chores}) {
      while (!queue->empty() && queue->top().time <= began) {
        const Transit packet = queue->top();
        queue->pop();
        const NodeId from = packet.content->from;
        if (!cut_.contains(from) && packet.serial > simulator_.nodes_[from]->birth) {
          receiver.receive(from, packet.content->bytes);
        }
      }
    }
    if (self == simulator_.shape_.host()) {
      for (const NodeId dead : std::exchange(simulator_.unreported_, {})) {
        receiver.lose(dead, "a simulated fault");
      }
    }
  }

  Simulator& simulator_;
  std::int64_t picosecondsPerFuel_;
  std::int64_t picoseconds_ = 0;  ///< Spent, and not yet on the clock
  Time busy_{};
  boost::container::flat_set<NodeId> cut_;
};

Simulator::Simulator(const MachineModel& model, Shape shape, std::uint64_t seed,
                     std::uint64_t faults, std::function<void()> onStart)
    : shape_(shape),
      fabric_(model, shape),
      chance_(seed, std::max<Time>(fabric_.setUp(), std::chrono::microseconds(1))),
      faults_(faults, seed, shape.cells()),
      onStart_(std::move(onStart)) {
  const double picosecondsPerFuel = 1e6 * model.cyclesPerInstruction / model.clockMHz;
  for (NodeId node = 0; node < shape.nodes(); ++node) {
    nodes_.push_back(std::make_unique<Node>(*this, node, picosecondsPerFuel * chance_.slowness()));
  }
}

Simulator::~Simulator() = default;

Network& Simulator::hostNetwork() {
  return *nodes_.back();
}

void Simulator::attach(Cell& host) {
  nodes_.back()->cell = &host;
}

void Simulator::detach() {
  cells_.clear();
}

Cell* Simulator::cell(NodeId number) {
  return nodes_.at(number)->cell;
}

void Simulator::startCells() {
  if (!cells_.empty()) {
    return;
  }
  cells_.resize(shape_.cells());
  for (NodeId number = 0; number < shape_.cells(); ++number) {
    revive(*nodes_[number], 0);
  }
  onStart_();
}

void Simulator::revive(Node& node, Incarnation incarnation) {
  Cell& host = *nodes_.back()->cell;
  CellOptions options = host.options();
  options.self = node.self;
  options.incarnation = incarnation;
  cells_[node.self] = std::make_unique<Cell>(std::move(options), host.machine(), node);
  node.cell = cells_[node.self].get();
  node.birth = serial_;
}

void Simulator::kill(Node& node) {
  cells_[node.self].reset();
  node.die();
  watchers_.erase(node.self);
  unreported_.push_back(node.self);
  giveTurn(*nodes_.back(), now_ + faults_.delay());
}

void Simulator::depart(const Transit& packet) {
  const auto& [from, way, to, bytes] = *packet.content;
  Time time = packet.time;
  if (way.kind != Way::Kind::Chores) {
    const Net net = netOf(way, shape_, from, to[0]);
    if (net == Net::S) {
      time = fabric_.synchronise(time);
    } else if (net == Net::B) {
      time = fabric_.broadcast(bytes.size(), time);
    } else if (way.kind == Way::Kind::Direct) {
      time = fabric_.transfer(from, to[0], bytes.size(), time);
    } else if (way.kind == Way::Kind::Gather) {
      time = fabric_.gather(from, way.treeBytes(), time);
    } else {
      const std::vector<Time> times =
          fabric_.scatter({to.data(), to.size()}, way.treeBytes(), time);
      for (std::size_t index = 0; index < to.size(); ++index) {
        arrive(packet, to[index], times[index]);
      }
      return;
    }
  }
  for (const NodeId receiver : to) {
    arrive(packet, receiver, time);
  }
}

/// No packet overtakes an earlier one between the same two nodes, whatever their networks.
void Simulator::arrive(const Transit& packet, NodeId to, Time time) {
  Node& node = *nodes_[to];
  if (node.cell == nullptr || packet.serial <= node.birth) {
    return;
  }
  Time& last = lastArrivals_[packet.content->from << 16U | to];
  if (packet.content->way.kind == Way::Kind::Chores) {
    node.chores.push({std::max(time, last), packet.serial, packet.content});
    return;
  }
  last = std::max(time + chance_.delay(), last);
  node.inbox.push({last, packet.serial, packet.content});
  giveTurn(node, last);
}

void Simulator::schedule(Node& node) {
  if (!node.cell->idle()) {
    giveTurn(node, now_);
    return;
  }
  if (const std::optional<Time> deadline = node.cell->deadline();
      deadline && *deadline < endOfTime) {
    giveTurn(node, *deadline);
  }
  if (!node.inbox.empty()) {
    giveTurn(node, node.inbox.top().time);
  }
}

/// Unless it has an earlier one.
void Simulator::giveTurn(Node& node, Time time) {
  time = std::max({time, node.clock, now_});
  if (!node.turn || time < node.turn->time) {
    node.turn = Turn{time, chance_.rank(), node.self, ++serial_};
    turns_.push(*node.turn);
  }
}

void Simulator::step(Node& node) {
  if (faults_.strikes()) {
    kill(node);
    return;
  }
  // The processor has one rounding mode, where each real cell has its own.
  const int hostMode = std::fegetround();
  if (node.roundingMode != hostMode) {
    std::fesetround(node.roundingMode);
  }
  node.cell->step();
  node.roundingMode = std::fegetround();
  if (node.roundingMode != hostMode) {
    std::fesetround(hostMode);
  }
  if (node.cell->scheduler().watchesDescriptors()) {
    watchers_.insert(node.self);
  }
  schedule(node);
}

/// First lets go the packets whose time has come.
std::optional<Time> Simulator::nextEvent() {
  while (true) {
    while (!turns_.empty() && nodes_[turns_.top().node]->turn != turns_.top()) {
      turns_.pop();
    }
    if (departures_.empty() || (!turns_.empty() && turns_.top().time < departures_.top().time)) {
      return turns_.empty() ? std::nullopt : std::optional(turns_.top().time);
    }
    const Transit packet = departures_.top();
    departures_.pop();
    depart(packet);
  }
}

bool Simulator::advance(std::optional<std::span<const pollfd>> descriptors) {
  Node& host = *nodes_.back();
  schedule(host);
  while (true) {
    const std::optional<Time> next = nextEvent();
    const Outside outside = attendOutside(next, descriptors.value_or(std::span<const pollfd>()));
    if (outside == Outside::WokeCell) {
      continue;
    }
    if (descriptors && (outside == Outside::WokeHost || ++steps_ % stepsBetweenPauses == 0)) {
      host.clock = std::max(host.clock, now_);
      return false;
    }
    Node& node = *nodes_[turns_.top().node];
    turns_.pop();
    node.turn.reset();
    now_ = *next;
    node.clock = std::max(node.clock, now_);
    if (&node == &host) {
      return true;
    }
    step(node);
  }
}

/// While a process, or a REPL at its prompt, waits for a descriptor, virtual time goes no faster
/// than real time.
Simulator::Outside Simulator::attendOutside(std::optional<Time> next,
                                            std::span<const pollfd> hostDescriptors) {
  Cell& host = *nodes_.back()->cell;
  const bool atPrompt = !hostDescriptors.empty() && host.mainDepth() == 0;
  const bool hostWatches = !hostDescriptors.empty() && host.scheduler().watchesDescriptors();
  if (next && watchers_.empty() && !atPrompt && !hostWatches) {
    pace_.reset();
    return Outside::Nothing;
  }

  std::vector<pollfd> watched(hostDescriptors.begin(), hostDescriptors.end());
  std::vector<NodeId> owners(watched.size(), shape_.host());
  std::erase_if(watchers_, [&](NodeId node) {
    const std::vector<pollfd> own = nodes_[node]->cell->scheduler().descriptors();
    watched.insert(watched.end(), own.begin(), own.end());
    owners.resize(watched.size(), node);
    return own.empty();
  });
  if (!next && watchers_.empty() && !hostWatches && host.deadlock().hostWaits()) {
    host.deadlock().declare();
    return Outside::WokeHost;
  }
  if (!next && watched.empty()) {
    throw std::logic_error("the host waits for nothing");
  }
  if (next && watchers_.empty() && !atPrompt && !hostWatches) {
    return Outside::Nothing;
  }
  pace_ = pace_.value_or(systemTime() - now_ + (atPrompt ? Time::zero() : outsideGrace));
  const std::optional<Time> due = next ? std::optional(*next + *pace_) : std::nullopt;
  sleepUntil(due, watched);

  const auto ready = std::ranges::find_if(watched, &pollfd::revents);
  if (ready == watched.end()) {
    return next ? Outside::Nothing : Outside::WokeHost;
  }
  const NodeId owner = owners[ready - watched.begin()];
  // Time has passed only as far as the wait outlasted its grace.
  now_ = std::clamp(systemTime() - *pace_, now_, next.value_or(Time::max()));
  pace_.reset();
  if (owner == shape_.host()) {
    return Outside::WokeHost;
  }
  watchers_.erase(owner);
  giveTurn(*nodes_[owner], now_);
  return Outside::WokeCell;
}

}  // namespace paraml::cellrt
