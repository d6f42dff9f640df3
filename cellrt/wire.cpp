#include "cellrt/wire.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "lang/support/varint.hpp"

namespace paraml::cellrt {
namespace {

enum class ParcelForm : std::uint8_t { Tagged, Raw, Graph, Referring };

}  // namespace

void FrameWriter::writeLength(std::size_t length) {
  char digits[maxVarintBytes];
  bytes_.append(digits, writeVarint(digits, length) - digits);
}

std::size_t FrameReader::readLength() {
  const char* next = rest_.data();
  std::uint64_t length = 0;
  if (!readVarint(next, next + rest_.size(), length)) {
    throw ProtocolError("a malformed length");
  }
  rest_.remove_prefix(next - rest_.data());
  return length;
}

void FrameWriter::write(std::string_view text) {
  writeLength(text.size());
  bytes_.append(text);
}

void FrameReader::read(marshal::Bytes& bytes) {
  const std::string_view text = take(readLength());
  if (!text.empty()) {
    bytes = marshal::Bytes(text);
  } else if (block_ != nullptr && *block_) {
    bytes = marshal::Bytes(std::exchange(*block_, nullptr));
  } else {
    throw ProtocolError("an encoding whose block has not come");
  }
}

void FrameWriter::write(const Held<Name>& name) {
  write(name != nullptr);
  if (!name) {
    return;
  }
  // Both numbers are below 2^16.
  const Maker home = name->exactHome();
  (*this)(name->kind(), static_cast<std::uint16_t>(home.node),
          static_cast<std::uint16_t>(home.incarnation), name->id(), names_.lend(*name, copies_));
  if (name->kind() == NameKind::Mailbox) {
    ProcessName& owner = *static_cast<MailboxName&>(*name).owner;
    (*this)(owner.id(), names_.lend(owner, copies_));
  }
}

void FrameReader::read(Held<Name>& name) {
  bool present = false;
  read(present);
  if (!present) {
    return;
  }
  NameKind kind{};
  std::uint16_t node = 0;
  std::uint16_t incarnation = 0;
  Id id = 0;
  std::uint64_t weight = 0;
  (*this)(kind, node, incarnation, id, weight);
  const Maker home{node, incarnation};
  if (node >= nodes_) {
    throw ProtocolError("a name whose home is no node");
  }
  name = &names_.accept(kind, home, id, weight);
  if (kind == NameKind::Mailbox) {
    (*this)(id, weight);
    static_cast<MailboxName&>(*name).owner =
        &static_cast<ProcessName&>(names_.accept(NameKind::Process, home, id, weight));
  }
}

void FrameWriter::write(const Parcel& parcel) {
  if (!parcel.graph) {
    (*this)(parcel.raw ? ParcelForm::Raw : ParcelForm::Tagged, parcel.scalar);
    return;
  }
  const Parcel::References* references = parcel.graph->references.get();
  write(references != nullptr ? ParcelForm::Referring : ParcelForm::Graph);
  if (references != nullptr) {
    writeLength(references->graphs.size());
    for (const std::shared_ptr<marshal::Remembered>& graph : references->graphs) {
      write(graph->id);
    }
  }
  writeLength(parcel.graph->names.size());
  for (const Held<Name>& name : parcel.graph->names) {
    write(name);
  }
  write(parcel.graph->bytes);
}

void FrameReader::read(Parcel& parcel) {
  ParcelForm form{};
  read(form);
  if (form == ParcelForm::Tagged || form == ParcelForm::Raw) {
    read(parcel.scalar);
    parcel.raw = form == ParcelForm::Raw;
    if (!parcel.raw && !gc::Value::fromBits(parcel.scalar).isImmediate()) {
      throw ProtocolError("an address in place of a number");
    }
    return;
  }
  auto graph = std::make_shared<Parcel::Graph>();
  if (form == ParcelForm::Referring) {
    graph->references = std::make_unique<Parcel::References>();
    read(*graph->references);
  }
  (*this)(graph->names, graph->bytes);
  if (std::ranges::find(graph->names, Held<Name>()) != graph->names.end()) {
    throw ProtocolError("a parcel that lacks a name");
  }
  parcel.graph = std::move(graph);
}

void FrameReader::read(Parcel::References& references) {
  std::vector<Id> ids;
  read(ids);
  for (const Id id : ids) {
    const marshal::Remembered& graph = *references.graphs.emplace_back(referents_.referredTo(id));
    references.freshBytes += graph.objects.empty() ? graph.bytes.size() : 0;
  }
}

template <std::size_t index>
Frame FrameReader::frameOf() {
  Frame frame(std::in_place_index<index>);
  std::get<index>(frame).serialize(*this);
  return frame;
}

Frame FrameReader::frame() {
  static constexpr auto readers = []<std::size_t... index>(std::index_sequence<index...>) {
    return std::array{&FrameReader::frameOf<index>...};
  }(std::make_index_sequence<std::variant_size_v<Frame>>());
  std::uint8_t index = 0;
  read(index);
  if (index >= readers.size()) {
    throw ProtocolError("a frame of no known kind");
  }
  return (this->*readers[index])();
}

}  // namespace paraml::cellrt
