// Values between processes. A parcel is a marshalled value outside the heap: it may be kept, sent
// to other nodes, and unpacked any number of times, each time as a fresh copy of all
// but its remembered graphs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cellrt/names.hpp"
#include "interp/machine.hpp"
#include "marshal/marshal.hpp"

namespace paraml::cellrt {

/// Besides the bytes that it marshals, what an operation on processes costs.
constexpr std::int64_t operationFuel = 200;

struct Parcel {
  struct References {
    marshal::Graphs graphs;
    marshal::Graphs fresh;       ///< Those that were made for this parcel
    std::size_t freshBytes = 0;  ///< Of those, or of the ones that had not been read when it came
  };

  struct Graph {
    marshal::Bytes bytes;
    std::vector<Held<Name>> names;
    /// Known only where the parcel was packed, so no other node can send on one that has any.
    std::vector<const interp::LoadedUnit*> units;
    std::unique_ptr<References> references;  ///< Null if it refers to no remembered graph
  };

  /// Null for a box round an integer, a real or the like, which needs no marshaller.
  std::shared_ptr<const Graph> graph;
  gc::Word scalar = gc::Value().bits();
  bool raw = false;

  std::size_t size() const {
    if (!graph) {
      return sizeof scalar;
    }
    return graph->bytes.size() + (graph->references ? graph->references->freshBytes : 0);
  }

  /// What packing or unpacking it costs.
  std::int64_t fuel() const { return operationFuel + static_cast<std::int64_t>(size()); }
};

class Packer final : private marshal::Names {
 public:
  Packer(interp::Machine& machine, Network& network);

  /// Only `Sharing` gives a `recall`. Throws marshal::Unsendable.
  Parcel pack(gc::Value value, const marshal::Recall* recall = nullptr);
  gc::Value unpack(const Parcel& parcel);

  /// For a box: the size of a value that another process of this node may have as it is.
  std::optional<std::size_t> sizeIfSharable(gc::Value box) const;

  marshal::Catalogue& catalogue() { return marshaller_.catalogue(); }

  /// `Box value`, as the library declares it.
  gc::Value box(gc::Value value) { return heap_.makeRecord({value}, boxTag); }

  /// The ML value that stands for a name, and holds it.
  gc::Value wrap(Held<Name> name);

  template <class Kind>
  static Kind& unwrap(gc::Value value) {
    return static_cast<Kind&>(*static_cast<Holder&>(gc::Heap::externalOf(value)).name);
  }

 private:
  static constexpr gc::Word boxTag = 1;

  struct Holder final : gc::External {
    explicit Holder(Held<Name> held) : name(std::move(held)) {}
    std::string describe() const override;

    Held<Name> name;
  };

  static gc::Header boxHeader(bool raw) {
    return gc::Header::fixed(gc::Kind::Record, 1, raw ? 0 : 1, boxTag);
  }

  bool travels(const gc::External& external) const override;

  gc::Heap& heap_;
  marshal::Marshaller marshaller_;
  std::vector<gc::Value> wrapped_;
};

}  // namespace paraml::cellrt
