#include "marshal/marshal.hpp"

#include "lang/code/serialize.hpp"
#include "marshal/reader.hpp"
#include "marshal/writer.hpp"

namespace paraml::marshal {

Marshaller::Marshaller(gc::Heap& heap, const interp::CodeStore& code, const Names& names,
                       BlockMaker makeBlock)
    : catalogue_(std::make_unique<Catalogue>(heap)),
      writer_(std::make_unique<Writer>(code, names, *catalogue_, std::move(makeBlock))),
      reader_(std::make_unique<Reader>(heap, code)) {}

Marshaller::~Marshaller() = default;

Encoded Marshaller::encode(gc::Value value, const Recall* recall) {
  const std::uint64_t since = catalogue_->latestListing();
  Survey survey;
  Encoded encoded = writer_->write(value, recall, since, survey);
  if (survey.objects.empty() && survey.parts.empty()) {
    return encoded;
  }

  Graphs fresh;
  if (!survey.objects.empty()) {
    remember(encoded, survey, fresh);
  }
  for (const gc::Value part : survey.parts) {
    Survey ofPart;
    Encoded encodedPart = writer_->write(part, recall, since, ofPart);
    remember(encodedPart, ofPart, fresh);
  }
  if (!fresh.empty()) {
    const Recall onlyListed{.admits = recall->admits};
    encoded = writer_->write(value, &onlyListed, since, survey);
    encoded.fresh = std::move(fresh);
  }
  return encoded;
}

void Marshaller::remember(Encoded& encoded, Survey& survey, Graphs& fresh) {
  const std::size_t count = survey.objects.size();
  if (count == 0) {
    return;
  }
  Remembered& graph = *fresh.emplace_back(std::make_shared<Remembered>());
  graph.bytes = std::move(encoded.bytes);
  graph.bases = std::move(encoded.graphs);
  graph.units = std::move(encoded.units);
  graph.objects = std::move(survey.objects);
  graph.heapBytes = survey.heapBytes;
  graph.objectCount = count;
  graph.isDeep = true;
  catalogue_->adopt(graph);
  catalogue_->list(graph);
}

gc::Value Marshaller::decode(std::string_view bytes, const std::vector<gc::Value>& names,
                             const Graphs& graphs) {
  readUnread(graphs);
  return reader_->read(bytes, names, graphs);
}

void Marshaller::readUnread(const Graphs& graphs) {
  for (const std::shared_ptr<Remembered>& graph : graphs) {
    if (graph->objects.empty()) {
      readUnread(graph->bases);
      reader_->read(graph->bytes.view(), {}, graph->bases, graph.get());
      catalogue_->adopt(*graph);
    }
  }
}

std::string encodeUnit(const code::Unit& unit) {
  return code::toBytes(unit);
}

code::Unit decodeUnit(std::string_view bytes) {
  try {
    return code::fromBytes(bytes);
  } catch (const code::BadUnitBytes& fault) {
    throw Malformed(fault.what());
  }
}

}  // namespace paraml::marshal
