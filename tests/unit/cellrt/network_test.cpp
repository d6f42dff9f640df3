#include <catch2/catch.hpp>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <thread>

#include "cellrt/lane.hpp"
#include "cellrt/zeromq_network.hpp"

namespace paraml::cellrt {
namespace {

struct Inbox final : Network::Receiver {
  void receive(NodeId from, std::string_view packet) override {
    packets.emplace_back(from, packet);
  }
  void receiveBlock(NodeId from, marshal::SharedBlock block) override {
    packets.emplace_back(from, "block " + std::string(block->view()));
    blocks.push_back(std::move(block));
  }
  void lose(NodeId /*cell*/, const std::string& reason) override { FAIL(reason); }

  std::vector<std::pair<NodeId, std::string>> packets;
  std::vector<marshal::SharedBlock> blocks;
};

struct ThreeNodes {
  ThreeNodes() {
    REQUIRE(mkdtemp(folder.data()) != nullptr);
    for (NodeId node = 0; node < 3; ++node) {
      nodes.push_back(start(node, 0));
    }
  }

  std::unique_ptr<Network> start(NodeId node, Incarnation incarnation) {
    const Shape shape{1, 2};
    const std::string path = socketPath(folder, node);
    std::filesystem::remove(path);
    auto network = makeZeroMqNetwork(
        {shape, node, folder, listenAt(path), std::vector<Location>(2), incarnation});
    return withLane ? addLane(std::move(network), memory, shape.allNodes(), node, shape)
                    : std::move(network);
  }

  Inbox take(NodeId node, std::size_t count) {
    Inbox inbox;
    const Time deadline = nodes[node]->now() + std::chrono::seconds(60);
    while (inbox.packets.size() < count && nodes[node]->now() < deadline) {
      nodes[node]->wait(inbox, deadline, {});
    }
    return inbox;
  }
  ~ThreeNodes() { std::filesystem::remove_all(folder); }

  std::string folder = std::filesystem::temp_directory_path() / "paraml-test-XXXXXX";
  bool withLane = GENERATE(false, true);
  LaneMemory memory = LaneMemory::create(3, 3);
  std::vector<std::unique_ptr<Network>> nodes;
};

TEST_CASE_METHOD(ThreeNodes, "Packets of any size, sent in any way, arrive whole and in order") {
  const NodeId others[] = {1, 2};
  std::vector<std::pair<NodeId, std::string>> sent;
  for (const std::size_t size : {1, 3 << 20, 0, 65536, 65537, 1 << 20, 7, (1 << 20) + 1, 9}) {
    std::string packet(size, ' ');
    std::ranges::generate(packet, [count = sent.size()]() mutable { return ++count % 251; });
    if (sent.size() % 3 == 0) {
      nodes[0]->send({}, std::span(others).first(1), packet);
      nodes[0]->send({}, std::span(others).last(1), packet);
    } else if (sent.size() % 3 == 1) {
      nodes[0]->send({Way::Kind::Broadcast}, others, packet);
    } else {
      nodes[0]->send({Way::Kind::Scatter}, others, packet);
    }
    sent.emplace_back(0, packet);
  }
  for (const NodeId node : others) {
    CHECK((take(node, sent.size()).packets == sent));
  }
}

TEST_CASE_METHOD(ThreeNodes,
                 "Blocks keep their place, and their bytes for as long as they are held") {
  const NodeId others[] = {1, 2};
  std::vector<std::pair<NodeId, std::string>> sent;
  // More than the lane has slots for, and some sent twice.
  for (int count = 0; count < 1100; ++count) {
    const std::size_t size = marshal::Block::leastBytes + count;
    const marshal::SharedBlock block =
        count % 5 == 0 ? marshal::Block::plain(size) : nodes[0]->makeBlock(size);
    std::ranges::fill(std::span(block->data(), size), static_cast<char>(count));
    for (int again = 0; again < (count % 100 == 1 ? 2 : 1); ++again) {
      nodes[0]->sendBlock(others, block);
      nodes[0]->send({}, others, "after");
      sent.emplace_back(0, "block " + std::string(block->view()));
      sent.emplace_back(0, "after");
    }
  }
  const Inbox first = take(1, sent.size());
  CHECK((first.packets == sent));
  CHECK((take(2, sent.size()).packets == sent));

  for (int count = 0; count < 10; ++count) {
    const marshal::SharedBlock other = nodes[0]->makeBlock(marshal::Block::leastBytes);
    std::ranges::fill(std::span(other->data(), other->size()), '?');
  }
  for (std::size_t index = 0; index < first.blocks.size(); ++index) {
    REQUIRE((sent[2 * index].second.ends_with(first.blocks[index]->view())));
  }
}

TEST_CASE_METHOD(ThreeNodes, "Order holds while the receiver runs, falls behind and sleeps") {
  std::mt19937 random(1);
  std::vector<std::pair<NodeId, std::string>> sent;
  for (int count = 0; count < 20000; ++count) {
    const std::size_t size = random() % (random() % 100 == 0 ? 200000 : 300);
    sent.emplace_back(0, std::to_string(count) + std::string(size, static_cast<char>(count)));
  }
  const std::jthread sender([&] {
    const NodeId to = 1;
    for (const auto& [from, packet] : sent) {
      nodes[from]->send({.isCode = random() % 50 == 0}, {&to, 1}, packet);
      if (random() % 200 == 0) {
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 400));
      }
    }
  });
  CHECK((take(1, sent.size()).packets == sent));
}

TEST_CASE_METHOD(ThreeNodes, "A replacement hears nothing that was for the cell before it") {
  using Packets = std::vector<std::pair<NodeId, std::string>>;
  const auto send = [&](NodeId from, NodeId to, const std::string& packet) {
    nodes[from]->send({}, {&to, 1}, packet);
  };
  send(0, 1, "first");
  send(1, 0, "answer");
  REQUIRE(take(1, 1).packets == Packets{{0, "first"}});
  REQUIRE(take(0, 1).packets == Packets{{1, "answer"}});
  send(1, 0, "last words");
  send(1, 0, std::string(3 << 20, 'x'));
  send(0, 1, std::string(3 << 20, 'y'));
  nodes[0]->cut(1);
  nodes[2]->cut(1);
  send(0, 1, "too late");
  nodes[1].reset();
  memory.clear(1);
  nodes[1] = start(1, 1);
  nodes[0]->rejoin(1, 1, {"elsewhere", 7});
  send(0, 1, "welcome");
  send(1, 0, "thanks");
  CHECK(take(1, 1).packets == Packets{{0, "welcome"}});
  CHECK((take(0, 1).packets == Packets{{1, "thanks"}}));
  CHECK(nodes[0]->locate(1).pid == 7);
}

TEST_CASE("A ring refuses what would overwrite a packet, and wraps round") {
  alignas(cacheLineBytes) std::array<char, cacheLineBytes + 1024> memory{};
  Ring writer(memory);
  Ring reader(memory);
  CHECK_FALSE(writer.write({0, std::string(600, 'x')}));
  std::uint32_t written = 0;
  std::uint32_t read = 0;
  const auto packet = [](std::uint32_t label) {
    return std::string(label * 37 % 500, 'a' + (label % 26));
  };
  while (read < 1000) {
    while (writer.write({written, packet(written)})) {
      ++written;
    }
    const std::optional<Ring::Record> record = reader.peek();
    REQUIRE(record);
    REQUIRE(record->label == read);
    REQUIRE(record->packet == packet(read++));
    reader.take(*record);
    reader.release();
  }
}

TEST_CASE_METHOD(ThreeNodes, "A node that waits sleeps until its deadline") {
  Inbox inbox;
  const Time deadline = nodes[0]->now() + std::chrono::milliseconds(50);
  int waits = 0;
  while (nodes[0]->now() < deadline) {
    nodes[0]->wait(inbox, deadline, {});
    ++waits;
  }
  CHECK(waits < 5);
}

}  // namespace
}  // namespace paraml::cellrt
