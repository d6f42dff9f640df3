// For libFuzzer: a node takes any packets, or throws, and sends only to nodes that exist. No
// process runs, since whoever can send a closure is trusted to send a sound one.
//
// An input is the number of the node, and then for each packet or block a byte for its sender and
// kind, two for its length, and itself.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <deque>

#include "cellrt/cell.hpp"
#include "tests/fuzz/samples.hpp"

namespace paraml::fuzz {
namespace {

using namespace cellrt;

constexpr Shape shape{1, 3};
constexpr unsigned blockBit = 0x80;

class Outside final : public Network, public Supervisor {
 public:
  void send(Way /*way*/, std::span<const NodeId> to, std::string /*packet*/) override { check(to); }
  bool carriesBlocks() override { return true; }
  void sendBlock(std::span<const NodeId> to, const marshal::SharedBlock& /*block*/) override {
    check(to);
  }
  void deliver(Receiver& to) override { receiver = &to; }
  void wait(Receiver& /*receiver*/, std::optional<Time> /*deadline*/,
            std::span<const pollfd> /*descriptors*/) override {}
  Time now() override { return now_ += std::chrono::milliseconds(3); }
  Location locate(NodeId /*cell*/) override { return {}; }
  void cut(NodeId cell) override {
    check({&cell, 1});
    isCut[cell] = true;
  }
  void rejoin(NodeId cell, Incarnation /*incarnation*/, const Location& /*where*/) override {
    check({&cell, 1});
    isCut[cell] = false;
  }
  std::optional<Location> replace(NodeId /*cell*/, Incarnation /*next*/) override {
    return Location();
  }

  void writeMain(interp::StandardStream /*stream*/, std::string_view /*text*/) override {}
  void writeLines(interp::StandardStream /*stream*/, std::string_view /*text*/) override {}
  void flush(bool /*everything*/) override {}
  void showStatus(std::string_view /*text*/) override {}
  std::string describeRaise(gc::Value /*exception*/, const std::string& origin) override {
    return origin;
  }

  Receiver* receiver = nullptr;
  std::vector<bool> isCut = std::vector<bool>(shape.nodes());

 private:
  static void check(std::span<const NodeId> nodes) {
    if (std::ranges::any_of(nodes, [](NodeId node) { return node >= shape.nodes(); })) {
      std::abort();
    }
  }

  Time now_{};
};

interp::Machine& machine() {
  static interp::Machine only({.engine = interp::EngineKind::Interpreter}, {});
  return only;
}

/// A node that has a name of each kind, with the same ids every time.
struct Node {
  explicit Node(NodeId self)
      : cell({.shape = shape, .self = self, .folder = "/", .sharingBytes = 1U << 20U}, machine(),
             outside, self == shape.host() ? &outside : nullptr) {
    cell.step();
  }

  Outside outside;
  Cell cell;
  std::vector<Held<Name>> names{cell.main().name, cell.mailboxes().create(cell.main()),
                                cell.forms().create({}), cell.meetings().create(2, std::nullopt),
                                cell.meetings().create(1, Parcel())};
};

/// An archive that gives the fields of a frame likely values.
class Filler {
 public:
  Filler(Chance& chance, Node& node) : chance_(chance), node_(node) {
    for (const Held<Name>& name : node.names) {
      ids_.push_back(name->id());
    }
    for (const NodeId other : shape.allNodes()) {
      ids_.insert(ids_.end(), {other, Maker{other}.firstId(shape.nodes()) + 1});
    }
  }

  void operator()(auto&... fields) { (fill(fields), ...); }

  template <std::size_t index = 0>
  void write(std::size_t kind, FrameWriter& writer) {
    if constexpr (index < std::variant_size_v<Frame>) {
      if (kind != index) {
        return write<index + 1>(kind, writer);
      }
      std::variant_alternative_t<index, Frame> frame;
      fill(frame);
      writer.frame(frame);
    }
  }

 private:
  template <Number Field>
  void fill(Field& number) {
    const bool isId = std::is_same_v<Field, Id>;
    number = static_cast<Field>(isId ? chance_.among(ids_) : chance_.below(shape.nodes()));
  }
  void fill(std::string& text) { text = "text\n"; }
  void fill(std::string_view& text) {
    // Also serves as records that are sorted by node.
    std::string& words = texts_.emplace_back();
    for (std::size_t count = chance_.below(7); count > 0; --count) {
      words.append(reinterpret_cast<const char*>(&chance_.among(ids_)), sizeof(Id));
    }
    text = words;
  }
  void fill(Held<Name>& name) { name = chance_.among(node_.names); }
  void fill(marshal::Bytes& bytes) { bytes = pack(machine().heap().makeString("s")).graph->bytes; }
  void fill(Parcel& parcel) {
    const gc::Value name = node_.cell.packer().wrap(chance_.among(node_.names));
    if (chance_.below(2) == 0) {
      parcel = pack(sampleValue(chance_, machine().heap(), unit_, {&name, 1}));
    }
  }
  template <class Item>
  void fill(std::vector<Item>& items) {
    items.resize(chance_.below(3));
    for (Item& item : items) {
      fill(item);
    }
  }
  template <class Item>
  void fill(std::optional<Item>& item) {
    if (chance_.below(2) == 0) {
      fill(item.emplace());
    }
  }
  template <class Record>
  auto fill(Record& record) -> decltype(record.serialize(*this)) {
    record.serialize(*this);
  }

  Parcel pack(gc::Value value) { return node_.cell.packer().pack(node_.cell.packer().box(value)); }

  Chance& chance_;
  Node& node_;
  const interp::LoadedUnit& unit_ = machine().code().load(smallUnit());
  std::vector<Id> ids_;
  std::deque<std::string> texts_;
};

void append(std::string& input, std::size_t head, std::string_view bytes) {
  for (const std::size_t byte : {head, bytes.size(), bytes.size() >> 8U}) {
    input += static_cast<char>(byte);
  }
  input += bytes;
}

void receive(std::span<const std::uint8_t> input) {
  machine().code().load(smallUnit());
  Node node(input[0] % shape.nodes());
  input = input.subspan(1);
  while (input.size() >= 3) {
    const NodeId from = input[0] % shape.nodes();
    const bool isBlock = (input[0] & blockBit) != 0;
    const std::size_t length = std::min<std::size_t>(input[1] | input[2] << 8U, input.size() - 3);
    // A copy of its own shows a read past its end, or after it has been handled.
    const std::vector<char> bytes(input.begin() + 3, input.begin() + 3 + length);
    input = input.subspan(3 + length);
    if (from == node.cell.self() || node.outside.isCut[from]) {
      continue;
    }
    if (isBlock) {
      node.outside.receiver->receiveBlock(from, marshal::Block::copyOf({bytes.data(), length}));
    } else {
      node.outside.receiver->receive(from, {bytes.data(), length});
    }
    if (!node.cell.scheduler().hasReady()) {
      node.cell.step();
    }
  }
}

}  // namespace

std::string sampleInput(Chance& chance) {
  Node node(static_cast<NodeId>(chance.below(shape.nodes())));
  Filler filler(chance, node);
  std::string input(1, static_cast<char>(node.cell.self()));
  for (std::size_t count = 1 + chance.below(5); count > 0; --count) {
    const std::size_t from = chance.below(shape.nodes());
    const bool hasBlock = chance.below(6) == 0;
    if (hasBlock) {
      append(input, from | blockBit, "block");
    }
    std::string packet;
    FrameWriter writer(packet, node.cell.names(), 1, hasBlock);
    const Load loads[] = {{}, {1, 2}, Load::unknown(), Load::aside()};
    Load load = chance.among(loads);
    writer(load);
    filler.write(chance.below(std::variant_size_v<Frame>), writer);
    append(input, from, packet);
  }
  return input;
}

}  // namespace paraml::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    if (size > 0) {
      paraml::fuzz::receive({bytes, size});
    }
  } catch (const std::exception&) {
    // The node would now end, with that message.
    return 0;
  }
  paraml::fuzz::machine().heap().collect();
  return 0;
}
