#include <catch2/catch.hpp>
#include <deque>
#include <random>

#include "cellrt/placement.hpp"
#include "cellrt/wire.hpp"

namespace paraml::cellrt {
namespace {

struct NoGraphs final : Referents {
  std::shared_ptr<marshal::Remembered> referredTo(Id /*graph*/) override {
    throw ProtocolError("no graph is remembered");
  }
};

Frame readFrame(std::string_view bytes, Names& names, NodeId nodes) {
  NoGraphs none;
  return FrameReader(bytes, names, none, nodes).frame();
}

constexpr NodeId nodes = 3;

/// Three tables that pass one name about, over links that each keep their own order.
class Ring {
 public:
  Ring() { held_[0] = tables_[0].create<ProcessName>({home}); }

  void pass(NodeId from, NodeId to) {
    if (held_[from] && from != to) {
      post(from, to, frame::Spawn{.form = held_[from]});
    }
  }

  void drop(NodeId node) {
    held_[node].reset();
    tables_[node].sweep([&](Name& name) {
      if (node == home) {
        freed_ = true;
      } else {
        post(node, home, frame::Release{{}, name.kind(), name.id(), name.weight()});
      }
    });
  }

  void deliver(NodeId from, NodeId to) {
    if (links_[from][to].empty()) {
      return;
    }
    const Frame frame = readFrame(links_[from][to].front(), tables_[to], nodes);
    links_[from][to].pop_front();
    if (const auto* release = std::get_if<frame::Release>(&frame)) {
      tables_[to].accept(release->kind, {to}, release->name, release->weight);
    } else {
      held_[to] = std::get<frame::Spawn>(frame).form;
    }
  }

  bool inUse() const {
    bool used = false;
    for (NodeId from = 0; from < nodes; ++from) {
      used = used || held_[from] != nullptr;
      for (const auto& link : links_[from]) {
        used = used || !link.empty();
      }
    }
    return used;
  }

  bool freed() const { return freed_; }

  static constexpr NodeId home = 2;

 private:
  void post(NodeId from, NodeId to, auto frame) {
    FrameWriter(links_[from][to].emplace_back(), tables_[from]).frame(frame);
  }

  Names tables_[nodes] = {Names({0}, nodes), Names({1}, nodes), Names({2}, nodes)};
  Held<Name> held_[nodes];
  std::deque<std::string> links_[nodes][nodes];
  bool freed_ = false;
};

TEST_CASE("A name is freed at its home when, and only when, it is held nowhere") {
  std::mt19937 random(GENERATE(range(0, 50)));
  Ring ring;
  for (int step = 0; step < 3000 || ring.inUse(); ++step) {
    const NodeId from = random() % nodes;
    const NodeId to = random() % nodes;
    const unsigned action = random() % 4;
    if (action == 0 && step < 3000) {
      ring.pass(from, to);
    } else if (action == 1) {
      ring.drop(from);
    } else {
      ring.deliver(from, to);
    }
    if (ring.freed() && ring.inUse()) {
      FAIL("freed at step " << step);
    }
  }
  ring.drop(Ring::home);
  CHECK(ring.freed());
}

TEST_CASE("A name can be handed on any number of times") {
  Ring ring;
  for (int hop = 0; hop < 1000; ++hop) {
    const NodeId from = hop % 2;
    ring.pass(from, 1 - from);
    ring.drop(from);
    ring.deliver(from, 1 - from);
    ring.deliver(from, Ring::home);
    ring.drop(Ring::home);
  }
  CHECK_FALSE(ring.freed());
  ring.drop(0);
  ring.deliver(0, Ring::home);
  ring.drop(Ring::home);
  CHECK(ring.freed());
}

TEST_CASE("A frame that is cut short, or of no known kind, is refused") {
  Names sender({0}, 2);
  Names receiver({1}, 2);
  auto graph = std::make_shared<Parcel::Graph>();
  graph->bytes = marshal::Bytes(std::string(300, 'x'));
  graph->names.emplace_back(sender.createHere<FormName>());
  frame::Spawn spawn{1, 2, "/folder", graph->names[0], {.graph = graph}};
  std::string bytes;
  FrameWriter(bytes, sender).frame(spawn);

  const auto copy = std::get<frame::Spawn>(readFrame(bytes, receiver, 2));
  CHECK(copy.folder == "/folder");
  CHECK(copy.parcel.graph->bytes.view() == graph->bytes.view());
  CHECK(copy.parcel.graph->names.at(0) == copy.form);

  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(readFrame(bytes.substr(0, size), receiver, 2), ProtocolError);
  }
  CHECK_THROWS_AS(readFrame("\x7F", receiver, 2), ProtocolError);
}

TEST_CASE("Placement takes free cells first, and then the least loaded") {
  Placement placement({1, 4}, 1);
  const auto place = [&](Load own) {
    const NodeId cell = placement.choose(own);
    placement.placed(cell);
    return cell;
  };
  CHECK(place({1, 1}) == 2);
  CHECK(place({1, 1}) == 3);
  CHECK(place({1, 1}) == 0);
  CHECK(place({1, 1}) == 1);
  placement.heard(3, {0, 50});
  CHECK(place({2, 2}) == 3);
}

}  // namespace
}  // namespace paraml::cellrt
