#include "cellrt/cell.hpp"

#include <fmt/format.h>

#include "lang/support/overloaded.hpp"

namespace paraml::cellrt {
namespace {

constexpr std::int64_t switchFuel = 100;

/// Memory outside the heap brings on a major collection at this size, or at what could be filled
/// in the time that the last such collection took.
constexpr std::size_t keptBytesPerCollection = std::size_t{64} << 20U;
constexpr double filledBytesPerSecond = 4e9;

}  // namespace

Cell::Cell(CellOptions options, interp::Machine& machine, Network& network, Supervisor* supervisor)
    : options_(std::move(options)),
      machine_(machine),
      network_(network),
      supervisor_(supervisor),
      meter_(options_, network, machine.heap()),
      names_({options_.self, options_.incarnation}, options_.shape.nodes(), options_.simulated),
      packer_(machine, network),
      sharing_(*this),
      post_(*this),
      placement_(options_.shape, options_.self),
      output_(*this),
      scopes_(*this),
      forms_(*this),
      mailboxes_(*this),
      meetings_(*this),
      processes_(*this),
      ending_(*this),
      census_(*this),
      relay_(*this),
      flow_(*this),
      roster_(*this),
      deadlock_(*this),
      main_(processes_.add(Process::Role::Main)) {}

void Cell::step() {
  if (!std::exchange(justDelivered_, false)) {
    network_.deliver(*this);
  }
  if (scheduler_.nextTimer()) {
    scheduler_.fireTimers(network_.now());
  }
  if (scheduler_.watchesDescriptors()) {
    scheduler_.pollDescriptors();
  }
  if (flow_.due() && *flow_.due() <= network_.now()) {
    flow_.grow(network_.now());
  }
  if (meetings_.tree().due() && *meetings_.tree().due() <= network_.now()) {
    meetings_.tree().flush();
  }
  const bool runs = scheduler_.hasReady();
  if (runs) {
    runProcesses();
  }
  ending_.advance();
  collectIfDue();
  if (names_.wantsSweep()) {
    names_.sweep([this](Name& name) { retire(name); });
  }
  sharing_.trim();
  post_.noteActivity(runs, !scheduler_.hasReady());
  post_.flush();
  deadlock_.advance();
  if (post_.choresDue() && *post_.choresDue() <= network_.now()) {
    post_.flushChores();
  }
}

bool Cell::idle() const {
  return !scheduler_.hasReady() && !post_.hasBatches();
}

std::optional<Time> Cell::deadline() const {
  std::optional<Time> earliest;
  for (const std::optional<Time>& due : {scheduler_.nextTimer(), post_.choresDue(), post_.idleDue(),
                                         flow_.due(), meetings_.tree().due(), deadlock_.due()}) {
    earliest = !earliest || (due && due < earliest) ? due : earliest;
  }
  return earliest;
}

void Cell::wait(std::span<const int> inputs) {
  if (!idle()) {
    return;
  }
  std::vector<pollfd> descriptors = scheduler_.descriptors();
  for (const int input : inputs) {
    descriptors.push_back({.fd = input, .events = POLLIN});
  }
  network_.wait(*this, deadline(), descriptors);
  justDelivered_ = true;
}

void Cell::startMain(gc::Value closure) {
  if (main_.fiber) {
    interrupted_.push_back(std::move(main_.fiber));
  }
  main_.fiber = machine_.start(closure, gc::Value(), main_);
  wakeMain();
}

void Cell::wakeMain() {
  deadlock_.disturb();
  if (main_.fiber) {
    scheduler_.wake(main_);
  }
}

void Cell::abortMain() {
  if (scheduler_.running() == &main_) {
    main_.cancelled = true;
  } else {
    endMain({.kind = MainEnd::Kind::Exited});
  }
}

Load Cell::load() const {
  if (isHost()) {
    return {};
  }
  return {static_cast<std::uint32_t>(scheduler_.runnable()),
          static_cast<std::uint32_t>(processes_.count())};
}

Supervisor& Cell::supervisor() {
  if (supervisor_ == nullptr) {
    throw ProtocolError("a cell was sent what is for the host");
  }
  return *supervisor_;
}

void Cell::receive(NodeId from, std::string_view packet) {
  Post::Arrivals& arrivals = post_.arrivals(from);
  FrameReader reader(packet, names_, sharing_, shape().nodes(), &arrivals.block);
  Load load;
  reader(load);
  if (load != Load::aside()) {
    if (relay_.putsOff(from, packet, arrivals.block)) {
      return;
    }
    placement_.heard(from, load);
    arrivals.packets += load != Load::unknown() ? 1 : 0;
    if (arrivals.relayed) {
      arrivals.block = std::exchange(arrivals.relayed, nullptr);
    }
    post_.traffic().receivedBytes += arrivals.block ? arrivals.block->size() : 0;
  }
  while (reader.remaining() > 0) {
    const std::size_t before = reader.remaining();
    Frame frame = reader.frame();
    const auto isCounted = []<class Kind>(const Kind&) {
      return !std::is_base_of_v<frame::Housekeeping, Kind>;
    };
    if (std::visit(isCounted, frame)) {
      post_.traffic().receivedBytes += before - reader.remaining();
    }
    handle(from, frame);
  }
  output_.acknowledge(from);
  relay_.resume(*this);
}

void Cell::receiveBlock(NodeId from, marshal::SharedBlock block) {
  post_.arrivals(from).block = std::move(block);
}

void Cell::lose(NodeId cell, const std::string& reason) {
  roster_.lose(cell, reason);
}

void Cell::handle(NodeId from, Frame& frame) {
  std::visit(
      Overloaded{
          [&](frame::Code& code) { post_.receive(from, code); },
          [&](frame::Lease& lease) { sharing_.receive(from, lease); },
          [&](frame::EndLease& end) { sharing_.receive(from, end); },
          [&](frame::Mail& mail) { mailboxes_.receive(mail); },
          [&](frame::Broadcast& broadcast) { mailboxes_.receive(broadcast); },
          [&](frame::Spawn& spawn) { processes_.receive(from, spawn); },
          [&](frame::Watch& watch) { processes_.receive(from, watch); },
          [&](frame::Running& running) { processes_.receive(running); },
          [&](frame::Ended& ended) { processes_.receive(ended); },
          [&](frame::Cancel& cancel) { processes_.cancel(processes_.atHome(cancel.process)); },
          [&](frame::CloseScope& close) { scopes_.receive(from, close); },
          [&](frame::ScopeClosed& closed) { scopes_.receive(from, closed); },
          [&](frame::AdoptScope& adopt) { scopes_.receive(from, adopt); },
          [&](frame::FetchImage& fetch) {
            forms_.offer(names_.atHome<FormName>(fetch.form), from);
          },
          [&](frame::Image& image) { forms_.receive(image); },
          [&](frame::DropImage& drop) { forms_.receive(drop); },
          [&](frame::Kept& kept) { keepOutsideHeap(kept.bytes); },
          [&](frame::Arrive& arrive) { meetings_.receive(from, arrive); },
          [&](frame::Met& met) { meetings_.receive(met); },
          [&](frame::Gather& gather) { meetings_.receive(gather); },
          [&](frame::Scatter& scatter) { meetings_.receive(from, scatter); },
          [&](frame::Broken& broken) { meetings_.receive(broken); },
          [&](frame::Expect& expect) { relay_.receive(from, expect); },
          [&](frame::Pass& pass) { relay_.receive(pass); },
          [&](frame::Passed& passed) { relay_.receive(from, passed); },
          [&](frame::Release& release) {
            names_.takeBack(release.kind, release.name, release.weight, from);
          },
          [&](frame::Forget& forget) { names_.forget(forget.name); },
          [&](frame::Print& print) { output_.receive(from, print); },
          [&](frame::Printed& printed) { output_.receive(printed); },
          [&](frame::Report& failure) { report(from, failure.outcome); },
          [&](frame::Exit& exit) { ending_.receive(exit); },
          [&](frame::Stop& stop) { ending_.receive(stop); },
          [&](frame::Stopped& stopped) { ending_.receive(from, stopped); },
          [&](frame::Survey& survey) { census_.receive(from, survey); },
          [&](frame::Status& status) { census_.receive(from, status); },
          [&](frame::AskRoom& ask) { flow_.receive(from, ask); },
          [&](frame::Room& room) { flow_.receive(room); },
          [&](frame::Paused& paused) { flow_.receive(paused); },
          [&](frame::News& news) { roster_.receive(from, news); },
          [&](frame::Heard& heard) { roster_.receive(from, heard); },
          [&](frame::Probe& probe) { deadlock_.receive(probe); },
          [&](frame::Still& still) { deadlock_.receive(from, still); },
          [&](frame::Explain& explain) { deadlock_.receive(from, explain); },
          [&](frame::Failure& failure) { deadlock_.receive(from, failure); },
          [&](frame::Explanation& explanation) { deadlock_.receive(from, explanation); },
      },
      frame);
}

std::string Cell::describeFailure(const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::Raised) {
    return supervisor().describeRaise(packer_.unpack(outcome.value), outcome.text);
  }
  return "Marshal.Unsendable: " + outcome.text;
}

void Cell::report(NodeId from, const Outcome& outcome) {
  supervisor().writeLines(
      interp::StandardStream::Error,
      fmt::format("paraml: a process on cell {} failed, and nobody asked for its result: {}\n",
                  from, describeFailure(outcome)));
}

void Cell::runProcesses() {
  const std::int64_t slice = network_.sliceFuel();
  std::int64_t fuel = slice;
  do {
    if (post_.hasBatches()) {
      fuel = std::min(fuel, batchingFuel);
    }
    fuel -= runNext(fuel, slice) + switchFuel;
  } while (fuel > 0 && scheduler_.hasReady() && !(options_.simulated && post_.hasBatches()));
  meter_.rest();
}

/// Runs the first process in the queue on at most `fuel`, and gives what it spent.
std::int64_t Cell::runNext(std::int64_t fuel, std::int64_t slice) {
  using Next = Scheduler::Next;
  Process& process = scheduler_.begin();
  meter_.serve(&process);
  meter_.spend(switchFuel);
  // Mail for which the main process waited may still wake it after it has been aborted.
  if (!process.fiber && (&process == &main_ || !processes_.prepare(process))) {
    scheduler_.finish(Next::Waits);
    if (&process != &main_) {
      processes_.finishUnprepared(process);
    }
    return 0;
  }
  if (process.sliceLeft <= 0) {
    process.sliceLeft = slice;
  }
  const std::int64_t given = std::min(fuel, process.sliceLeft);
  std::int64_t left = given;
  const interp::Stop stop = meter_.run(process, left);
  const std::int64_t spent = given - left;

  // A process that the cell's own turn cut short keeps the rest of its slice.
  const bool preempted = stop == interp::Stop::OutOfFuel && !output_.pausePrinter(process);
  process.sliceLeft = preempted ? process.sliceLeft - spent : 0;
  if (preempted) {
    scheduler_.finish(process.sliceLeft > 0 ? Next::Continues : Next::Queues);
  } else {
    scheduler_.finish(Next::Waits);
  }

  const bool returned = stop == interp::Stop::Returned;
  if (std::exchange(process.cancelled, false)) {
    &process == &main_ ? abortMain() : processes_.cancel(process);
  } else if (&process == &main_ && (returned || stop == interp::Stop::Raised)) {
    endMain({returned ? MainEnd::Kind::Returned : MainEnd::Kind::Raised,
             gc::Root(machine_.heap(), main_.fiber->result()), returned ? "" : main_.origin()});
  } else if (returned || stop == interp::Stop::Raised) {
    processes_.finish(process, stop);
  }
  return spent;
}

void Cell::endMain(MainEnd end) {
  mainEnd_ = std::move(end);
  if (mainEnd_.kind != MainEnd::Kind::Exited && !interrupted_.empty()) {
    scheduler_.remove(main_);
    main_.fiber = std::move(interrupted_.back());
    interrupted_.pop_back();
    return;
  }
  processes_.unwind(main_);
  main_.fiber.reset();
  interrupted_.clear();
}

void Cell::collectIfDue() {
  gc::Heap& heap = machine_.heap();
  const bool major = keptBytes_ >= std::max(keptBytesPerCollection, keptBytesAllowed_);
  if (!major && !heap.wantsCollection()) {
    return;
  }
  if (!options_.simulated) {
    post_.flush();  // Others need not wait for the collection
  }
  meter_.serve(nullptr, Activity::Collecting);
  if (major) {
    keptBytes_ = 0;
    const double before = heap.statistics().seconds;
    heap.collectAll();
    const double taken = heap.statistics().seconds - before;
    keptBytesAllowed_ = static_cast<std::size_t>(taken * filledBytesPerSecond);
  } else {
    heap.collect();
  }
  meter_.rest();
}

void Cell::retire(Name& name) {
  if (name.home() != self()) {
    post_.sendLater(name.home(), frame::Release{{}, name.kind(), name.id(), name.weight()});
    return;
  }
  for (const NodeId keeper : names_.keepers(name.id())) {
    if (roster_.isAlive(keeper)) {
      post_.sendLater(keeper, frame::Forget{.name = name.id()});
    }
  }
  if (name.kind() == NameKind::Process) {
    processes_.reportIfUnasked(static_cast<ProcessName&>(name));
  } else if (name.kind() == NameKind::Form) {
    forms_.retire(static_cast<FormName&>(name));
  }
}

}  // namespace paraml::cellrt
