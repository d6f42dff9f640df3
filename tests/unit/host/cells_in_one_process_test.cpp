// A host and two cells in one OS process, on one Machine, over a network in memory whose links
// take turns as a seed decides.
#include <sys/mman.h>

#include <catch2/catch.hpp>
#include <deque>
#include <random>

#include "host/descriptor.hpp"
#include "host/session.hpp"

namespace paraml::host {
namespace {

using cellrt::NodeId;
using cellrt::Time;

constexpr cellrt::Shape shape{1, 2};
constexpr NodeId nodes = 3;

struct Wires {
  std::mt19937 random;
  std::deque<std::string> links[nodes][nodes];
  std::vector<std::unique_ptr<cellrt::Cell>> cells;
  Time now{};
};

/// One node's end. The cells run whenever the host looks for news.
class MemoryNetwork final : public cellrt::Network {
 public:
  MemoryNetwork(Wires& wires, NodeId self) : wires_(wires), self_(self) {}

  void send(cellrt::Way /*way*/, std::span<const NodeId> to, std::string packet) override {
    for (const NodeId node : to) {
      wires_.links[self_][node].push_back(packet);
    }
  }

  void deliver(Receiver& receiver) override {
    if (self_ == shape.host()) {
      wires_.now += std::chrono::microseconds(100);
      if (wires_.now > std::chrono::minutes(1)) {
        FAIL("the program hangs");
      }
      wires_.cells[wires_.random() % shape.cells()]->step();
    }
    const NodeId from = wires_.random() % nodes;
    std::deque<std::string>& link = wires_.links[from][self_];
    for (unsigned count = wires_.random() % 3; count > 0 && !link.empty(); --count) {
      receiver.receive(from, link.front());
      link.pop_front();
    }
  }

  void wait(Receiver& receiver, std::optional<Time> /*deadline*/,
            std::span<const pollfd> /*descriptors*/) override {
    deliver(receiver);
  }

  Time now() override { return wires_.now; }
  cellrt::Location locate(NodeId /*cell*/) override { return {}; }

 private:
  Wires& wires_;
  NodeId self_;
};

class Run {
 public:
  explicit Run(unsigned seed) : wires_{std::mt19937(seed)} {
    for (NodeId cell = 0; cell < shape.cells(); ++cell) {
      wires_.cells.push_back(std::make_unique<cellrt::Cell>(
          cellrt::CellOptions{.shape = shape, .self = cell, .programName = "test", .folder = "/"},
          session_.machine(), networks_[cell]));
    }
    console_.share();
  }
  ~Run() { wires_.cells.clear(); }

  void evaluate(const std::string& text) {
    const front::Source source{"test", text};
    const bool passed = session_.evaluate({&source, 1});
    INFO(printed());
    REQUIRE(passed);
  }

  std::string finish() {
    session_.finish(0);
    return printed();
  }

  /// Lets all that nobody holds be freed, and counts what the nodes still keep.
  std::size_t leftovers() {
    for (int round = 0; round < 4; ++round) {
      session_.machine().heap().collectAll();
      for (int step = 0; step < 500; ++step) {
        session_.node().step();
      }
    }
    std::size_t count = 0;
    for (cellrt::Cell* node : {&session_.node(), wires_.cells[0].get(), wires_.cells[1].get()}) {
      count += node->names().size() - 1 + node->forms().imageCount() + node->scopes().size();
    }
    return count;
  }

 private:
  std::string printed() {
    console_.flush(true);
    lseek(file_.get(), 0, SEEK_SET);
    std::string text;
    while (readSome(file_.get(), text, "reading what was printed")) {
    }
    return text;
  }

  Options options_{.command = Options::Command::Run, .shape = shape};
  Wires wires_;
  MemoryNetwork networks_[nodes] = {{wires_, 0}, {wires_, 1}, {wires_, 2}};
  Descriptor file_{memfd_create("output", 0), "making a file"};
  Console console_{file_.get(), file_.get()};
  Session session_{options_, console_, networks_[shape.host()]};
};

TEST_CASE("Mail, output and outcomes keep their order, however the links interleave") {
  Run run(GENERATE(range(0, 20)));
  run.evaluate(R"(
    fun remotely cell f = Process.result (Process.on cell Process.spawn f)
    fun relay 5 = ()
      | relay n = (print (Int.toString n ^ "\n"); remotely (n mod 2) (fn () => relay (n + 1)))
    val () = relay 0

    val early = Process.form
      (fn () => let val inbox = Channel.new ()
                in remotely 0 (fn () => Channel.send (inbox, "early\n")); inbox end)
      (fn inbox => fn () => print (Channel.recv inbox))
    val () = remotely 0 (fn () => Process.result (Process.on 1 early ()))

    val total = remotely 1 (fn () => Sync.new {parties = 2, combine = op ^})
    val other = Process.on 0 Process.spawn (fn () => Sync.meet (total, 1, "met\n"))
    val () = print (Sync.meet (total, 0, "all "))

    fun descendant () = remotely 0 (fn () => Process.on 1 Process.spawn (fn () => Channel.select []))
    val () = Process.result (Process.scope descendant) handle Process.Cancelled => print "stopped\n"
  )");
  CHECK(run.finish() == "0\n1\n2\n3\n4\nearly\nall met\nstopped\n");
}

TEST_CASE("Processes, mailboxes, forms, points and scopes are freed once nobody holds them") {
  Run run(GENERATE(range(0, 5)));
  run.evaluate(R"(
    fun round n =
      let
        val point = Sync.barrier 2
        val worker = Process.form Channel.new (fn inbox => fn party =>
          (Sync.meet (point, party, ()); Channel.send (Channel.recv inbox, Channel.new ())))
        val workers = List.tabulate (2, fn party => Process.on party worker party)
        val replies : int Channel.t Channel.t = Channel.new ()
      in
        Channel.broadcast (map Process.channels workers, replies);
        Process.result (Process.on (n mod 2) Process.spawn (fn () => Process.results workers));
        Process.scope (fn () => ignore (Process.spawn (fn () => worker 0)))
      end
    val () = List.app round (List.tabulate (100, fn n => n))
  )");
  // The collector may take a stray word for a pointer.
  CHECK(run.leftovers() < 20);
  CHECK(run.finish().empty());
}

TEST_CASE("A failure is reported once if nobody asks for it, and else never") {
  Run run(GENERATE(range(0, 10)));
  run.evaluate(R"(
    fun failing text = Process.on 0 Process.spawn (fn () => raise Fail text)
    val () = let val asked = failing "asked"
             in Process.result (Process.on 1 Process.spawn (fn () => ignore (Process.outcome asked)))
             end
    val () = Channel.select [Process.ended (failing "unasked", ignore)]
  )");
  if (GENERATE(false, true)) {
    run.leftovers();
  }
  const std::string printed = run.finish();
  CHECK_THAT(printed, Catch::Contains("Fail \"unasked\""));
  CHECK(printed.find("Fail") == printed.rfind("Fail"));
}

}  // namespace
}  // namespace paraml::host
