// Takes ML values apart by their static types, in this heap or in another's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cellrt/network.hpp"
#include "gc/value.hpp"
#include "lang/front/context.hpp"

namespace paraml::host {

/// The objects of one heap. Their addresses need not be of this OS process.
class Objects {
 public:
  virtual gc::Header header(gc::Word object) = 0;
  /// Of the words after the header.
  virtual void copy(gc::Word object, std::size_t firstByte, std::span<char> into) = 0;
  /// Of the external that stands for a process or a mailbox.
  virtual std::string nameText(gc::Word name) = 0;

  gc::Word field(gc::Word object, std::size_t index);
  /// Of a sequence, as ML would load it.
  gc::Word element(gc::Word object, std::size_t index);
  std::string bytes(gc::Word object, std::size_t first, std::size_t count);

  /// The fields of a record in label order; nothing if their layout depends on a type variable.
  std::optional<std::vector<gc::Word>> fieldsOf(gc::Word record,
                                                std::span<front::Type* const> types);

  struct Construction {
    front::Symbol name = nullptr;
    gc::Word argument = 0;
    front::Type* type = nullptr;  ///< Of the argument; null if there is none
  };
  /// Of a value whose type has constructors.
  Construction constructionOf(gc::Word value, const front::Type* type, front::TypeStore& types);

 protected:
  ~Objects() = default;
};

/// Those of this OS process, as one of its nodes knows them.
class LocalObjects final : public Objects {
 public:
  LocalObjects(const cellrt::Shape& shape, cellrt::NodeId node) : shape_(shape), node_(node) {}

  gc::Header header(gc::Word object) override { return gc::Value::fromBits(object).header(); }
  void copy(gc::Word object, std::size_t firstByte, std::span<char> into) override;
  std::string nameText(gc::Word name) override;

 private:
  cellrt::Shape shape_;
  cellrt::NodeId node_;
};

constexpr bool isImmediate(gc::Word value) {
  return gc::Value::fromBits(value).isImmediate();
}

/// In bytes, for a kind of sequence.
constexpr std::size_t elementWidth(gc::Kind kind) {
  constexpr std::size_t half = sizeof(gc::Word) / 2;
  if (kind == gc::Kind::Bytes) {
    return 1;
  }
  return kind == gc::Kind::Raw32 ? half : sizeof(gc::Word);
}

/// Of a resolved type.
inline front::Builtin builtinOf(const front::Type* type) {
  return type->kind == front::Type::Kind::Constructed ? type->name->builtin : front::Builtin::None;
}

/// That of the elements of an array or a vector; null for any other type.
front::Type* elementType(const front::Type* type, const front::Builtins& builtins);

}  // namespace paraml::host
