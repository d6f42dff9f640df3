#include "host/debug/far_objects.hpp"

#include "lang/front/state.hpp"

namespace paraml::host::debug {

using front::Type;
using gc::Word;
using protocol::Read;

FarObjects::FarObjects(Target& target, cellrt::NodeId node)
    : target_(target), types_(target.frontend().state().context.types), node_(node) {}

const Read::Page& FarObjects::page(Word object, std::uint64_t number) {
  if (!pages_.contains({object, number})) {
    for (Read::Page& each : target_.ask(node_, Read{object, number})) {
      pages_.try_emplace({each.object, each.number}, std::move(each));
    }
  }
  return pages_.at({object, number});
}

gc::Header FarObjects::header(Word object) {
  return gc::Header(page(object, 0).header);
}

void FarObjects::copy(Word object, std::size_t firstByte, std::span<char> into) {
  while (!into.empty()) {
    const std::string& bytes = page(object, firstByte / Read::pageBytes).bytes;
    const std::size_t offset = firstByte % Read::pageBytes;
    if (offset >= bytes.size()) {
      throw Refusal("a value does not fit its type");
    }
    const std::size_t copied = bytes.copy(into.data(), into.size(), offset);
    firstByte += copied;
    into = into.subspan(copied);
  }
}

std::string FarObjects::nameText(Word name) {
  return target_.ask(node_, protocol::Describe{name}).text;
}

cellrt::Id FarObjects::idOf(Word name) {
  return target_.ask(node_, protocol::Describe{name}).id;
}

std::optional<Datum> FarObjects::fieldOf(const Datum& record, std::string_view label) {
  const Type* type = types_.reveal(record.type);
  for (std::size_t index = 0; type->kind == Type::Kind::Record && index < type->parts.size();
       ++index) {
    if (type->labels()[index]->text == label) {
      const auto fields = fieldsOf(record.bits, type->parts);
      return fields ? std::optional(Datum{(*fields)[index], type->parts[index]}) : std::nullopt;
    }
  }
  return std::nullopt;
}

std::vector<Datum> FarObjects::itemsOf(const Datum& list, std::size_t most) {
  Type* type = types_.reveal(list.type);
  const std::array cell{type->parts[0], type};
  std::vector<Datum> items;
  for (Word rest = list.bits; !isImmediate(rest) && items.size() < most;) {
    const std::optional<std::vector<Word>> fields = fieldsOf(rest, cell);
    if (!fields) {
      break;
    }
    items.push_back({fields->front(), cell[0]});
    rest = fields->back();
  }
  return items;
}

bool FarObjects::is(const Datum& value, front::Builtin builtin) {
  return builtinOf(types_.reveal(value.type)) == builtin;
}

std::optional<Datum> FarObjects::contentsOf(const Datum& value) {
  const Construction made = constructionOf(value.bits, types_.reveal(value.type), types_);
  return made.type != nullptr ? std::optional(Datum{made.argument, made.type}) : std::nullopt;
}

}  // namespace paraml::host::debug
