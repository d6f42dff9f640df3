#include "cellrt/parcel.hpp"

#include <typeinfo>

#include "marshal/immutability.hpp"

namespace paraml::cellrt {

Packer::Packer(interp::Machine& machine, Network& network)
    : heap_(machine.heap()),
      marshaller_(machine.heap(), machine.code(), *this,
                  [&network](std::size_t size) { return network.makeBlock(size); }) {}

Parcel Packer::pack(gc::Value value, const marshal::Recall* recall) {
  const gc::Word header =
      value.header().without(gc::Header::staticBit | gc::Header::deepBit).bits();
  const bool raw = header == boxHeader(true).bits();
  if (raw || (header == boxHeader(false).bits() && value.field(0).isImmediate())) {
    return {.scalar = value.fields()[0], .raw = raw};
  }
  marshal::Encoded encoded = marshaller_.encode(value, recall);
  auto graph = std::make_shared<Parcel::Graph>();
  graph->bytes = std::move(encoded.bytes);
  graph->units = std::move(encoded.units);
  graph->names.reserve(encoded.names.size());
  for (const gc::Value name : encoded.names) {
    graph->names.emplace_back(&unwrap<Name>(name));
  }
  if (!encoded.graphs.empty()) {
    graph->references = std::make_unique<Parcel::References>();
    for (const std::shared_ptr<marshal::Remembered>& fresh : encoded.fresh) {
      graph->references->freshBytes += fresh->bytes.size();
    }
    graph->references->graphs = std::move(encoded.graphs);
    graph->references->fresh = std::move(encoded.fresh);
  }
  return {.graph = std::move(graph)};
}

gc::Value Packer::unpack(const Parcel& parcel) {
  if (!parcel.graph) {
    const gc::Value value = heap_.allocate(boxHeader(parcel.raw));
    value.fields()[0] = parcel.scalar;
    return value;
  }
  wrapped_.clear();
  for (const Held<Name>& name : parcel.graph->names) {
    wrapped_.push_back(wrap(name));
  }
  if (const auto& references = parcel.graph->references) {
    return marshaller_.decode(parcel.graph->bytes.view(), wrapped_, references->graphs);
  }
  return marshaller_.decode(parcel.graph->bytes.view(), wrapped_);
}

std::optional<std::size_t> Packer::sizeIfSharable(gc::Value box) const {
  // A number costs less as a parcel.
  const bool isNumber = box.header().scanned() == 0 || box.field(0).isImmediate();
  return isNumber ? std::nullopt : marshal::sizeIfImmutable(box, *this);
}

gc::Value Packer::wrap(Held<Name> name) {
  return heap_.makeExternal(std::make_unique<Holder>(std::move(name)));
}

bool Packer::travels(const gc::External& external) const {
  return typeid(external) == typeid(Holder);
}

std::string Packer::Holder::describe() const {
  constexpr const char* descriptions[] = {"a process", "a mailbox", "a form", "a meeting point"};
  return descriptions[static_cast<int>(name->kind())];
}

}  // namespace paraml::cellrt
