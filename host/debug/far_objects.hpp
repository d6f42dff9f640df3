// The heap of a stopped node, read from the host a page at a time.
#pragma once

#include "host/debug/target.hpp"
#include "host/objects.hpp"

namespace paraml::host::debug {

/// A value and its type.
struct Datum {
  gc::Word bits = 0;
  front::Type* type = nullptr;
};

class FarObjects final : public Objects {
 public:
  FarObjects(Target& target, cellrt::NodeId node);

  gc::Header header(gc::Word object) override;
  void copy(gc::Word object, std::size_t firstByte, std::span<char> into) override;
  std::string nameText(gc::Word name) override;
  cellrt::Id idOf(gc::Word name);

  // These see through abstract types.
  /// Nothing unless it is a record with such a field.
  std::optional<Datum> fieldOf(const Datum& record, std::string_view label);
  /// The first elements of a list.
  std::vector<Datum> itemsOf(const Datum& list, std::size_t most);
  bool is(const Datum& value, front::Builtin builtin);
  /// Of a ref, or of a SOME; nothing for NONE.
  std::optional<Datum> contentsOf(const Datum& value);

  void forget() { pages_.clear(); }

  cellrt::NodeId node() const { return node_; }

 private:
  const protocol::Read::Page& page(gc::Word object, std::uint64_t number);

  Target& target_;
  front::TypeStore& types_;
  cellrt::NodeId node_;
  std::map<std::pair<gc::Word, std::uint64_t>, protocol::Read::Page> pages_;
};

/// Those of all nodes, for one stop.
class Heaps {
 public:
  explicit Heaps(Target& target) : target_(target) {}

  FarObjects& operator[](cellrt::NodeId node) {
    return heaps_.try_emplace(node, target_, node).first->second;
  }
  /// Simulated nodes share their objects, so a change on one may show on any.
  void forget() {
    for (auto& [node, heap] : heaps_) {
      heap.forget();
    }
  }

 private:
  Target& target_;
  std::map<cellrt::NodeId, FarObjects> heaps_;
};

}  // namespace paraml::host::debug
