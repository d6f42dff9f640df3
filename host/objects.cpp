#include "host/objects.hpp"

#include <algorithm>

#include "cellrt/parcel.hpp"
#include "host/name_printer.hpp"

namespace paraml::host {

using front::Type;
using gc::Word;

Word Objects::field(Word object, std::size_t index) {
  Word bits = 0;
  copy(object, index * sizeof bits, {reinterpret_cast<char*>(&bits), sizeof bits});
  return bits;
}

Word Objects::element(Word object, std::size_t index) {
  const std::size_t width = elementWidth(header(object).kind());
  Word bits = 0;
  copy(object, index * width, {reinterpret_cast<char*>(&bits), width});
  return width == 1 ? code::tagged(static_cast<std::int64_t>(bits)) : bits;
}

std::string Objects::bytes(Word object, std::size_t first, std::size_t count) {
  std::string text(count, '\0');
  copy(object, first, text);
  return text;
}

std::optional<std::vector<Word>> Objects::fieldsOf(Word record, std::span<Type* const> types) {
  constexpr core::RepTerm word = core::repTerm(code::Rep::Word);
  std::size_t nextWord = 0;
  std::size_t nextRaw = std::ranges::count(types, word, front::repOf);
  if (std::ranges::any_of(types, core::isVariable, front::repOf)) {
    return std::nullopt;
  }
  std::vector<Word> fields;
  for (Type* type : types) {
    fields.push_back(field(record, front::repOf(type) == word ? nextWord++ : nextRaw++));
  }
  return fields;
}

Objects::Construction Objects::constructionOf(Word value, const Type* type,
                                              front::TypeStore& types) {
  using Layout = front::Constructor::Layout;
  const std::span<const front::NamedValue> constructors = type->name->constructors;
  const front::NamedValue* chosen = &constructors.front();
  if (constructors.size() > 1) {
    const Word number = isImmediate(value) ? code::untagged(value) : header(value).tag();
    chosen = &*std::ranges::find(constructors, number, [](const front::NamedValue& named) {
      return named.value->constructor()->number;
    });
  }
  const Layout layout = chosen->value->constructor()->layout;
  if (layout == Layout::Constant) {
    return {chosen->name};
  }
  // The argument of a flattened constructor is laid out in the constructor's own record.
  const bool inPlace = layout == Layout::Transparent || layout == Layout::Flattened;
  return {chosen->name, inPlace ? value : field(value, 0),
          front::resolve(types.apply(chosen->value->scheme, type->parts))->parts[0]};
}

void LocalObjects::copy(Word object, std::size_t firstByte, std::span<char> into) {
  std::copy_n(gc::Value::fromBits(object).bytes() + firstByte, into.size(), into.data());
}

std::string LocalObjects::nameText(Word name) {
  return describeName(cellrt::Packer::unwrap<cellrt::Name>(gc::Value::fromBits(name)), shape_,
                      node_);
}

Type* elementType(const Type* type, const front::Builtins& builtins) {
  using enum front::Builtin;
  switch (builtinOf(type)) {
    case Vector:
    case Array:
      return type->parts[0];
    case ByteVector:
    case ByteArray:
      return builtins.type(Word8);
    case CharArray:
      return builtins.type(Char);
    default:
      return nullptr;
  }
}

}  // namespace paraml::host
