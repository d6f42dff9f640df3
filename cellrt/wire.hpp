// Frames to bytes and back. Numbers are little-endian and of fixed width; lengths are varints.
//
// The archives are called as Cereal's are, but also move the weights of names, and read text in
// place.
#pragma once

#include <bit>
#include <cstring>
#include <type_traits>

#include "cellrt/frames.hpp"

namespace paraml::cellrt {

static_assert(std::endian::native == std::endian::little);

template <class Field>
concept Number = std::is_arithmetic_v<Field> || std::is_enum_v<Field>;

using Units = std::vector<const interp::LoadedUnit*>;

/// The remembered graphs to which a peer may refer.
class Referents {
 public:
  /// Throws ProtocolError if there is none such.
  virtual std::shared_ptr<marshal::Remembered> referredTo(Id graph) = 0;

 protected:
  ~Referents() = default;
};

/// Finds the parcel of a frame. None has more than one.
class ParcelFinder {
 public:
  void operator()(auto&... fields) { (find(fields), ...); }

  /// The frame's only encoding, if it has one.
  const marshal::Bytes* bytes() const {
    return parcel != nullptr && parcel->graph ? &parcel->graph->bytes : bare_;
  }

  Parcel* parcel = nullptr;

 private:
  void find(Parcel& found) { parcel = &found; }
  void find(Outcome& outcome) { find(outcome.value); }
  void find(std::optional<Outcome>& outcome) {
    if (outcome) {
      find(*outcome);
    }
  }
  void find(marshal::Bytes& bytes) { bare_ = &bytes; }
  void find(auto& /*other*/) {}

  const marshal::Bytes* bare_ = nullptr;
};

class FrameWriter {
 public:
  /// Appends to `bytes`, which `copies` nodes will read. An encoding that has gone ahead as a block
  /// is written as an empty one.
  FrameWriter(std::string& bytes, Names& names, std::size_t copies = 1, bool blockSent = false)
      : bytes_(bytes), names_(names), copies_(copies), blockSent_(blockSent) {}

  template <class Kind>
  void frame(Kind& frame) {
    write(indexOf<Kind>());
    frame.serialize(*this);
  }

  void operator()(auto&&... fields) { (write(fields), ...); }

 private:
  template <class Kind, std::uint8_t index = 0>
  static constexpr std::uint8_t indexOf() {
    if constexpr (std::is_same_v<Kind, std::variant_alternative_t<index, Frame>>) {
      return index;
    } else {
      return indexOf<Kind, index + 1>();
    }
  }

  void write(Number auto number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  void write(std::string_view text);
  void write(const marshal::Bytes& bytes) { write(blockSent_ ? "" : bytes.view()); }
  void write(const Held<Name>& name);
  void write(const Parcel& parcel);

  template <class Item>
  void write(std::vector<Item>& items) {
    writeLength(items.size());
    for (Item& item : items) {
      write(item);
    }
  }

  template <class Item>
  void write(std::optional<Item>& item) {
    write(item.has_value());
    if (item) {
      write(*item);
    }
  }

  template <class Record>
  auto write(Record& record) -> decltype(record.serialize(*this)) {
    record.serialize(*this);
  }

  void writeLength(std::size_t length);

  std::string& bytes_;
  Names& names_;
  std::size_t copies_;
  bool blockSent_;
};

/// Throws ProtocolError. A `string_view` in a frame points into the packet.
class FrameReader {
 public:
  /// `block`, if any, is where the one that came ahead is kept, and is taken from.
  FrameReader(std::string_view packet, Names& names, Referents& referents, NodeId nodes,
              marshal::SharedBlock* block = nullptr)
      : rest_(packet), names_(names), referents_(referents), nodes_(nodes), block_(block) {}

  std::size_t remaining() const { return rest_.size(); }

  Frame frame();

  void operator()(auto&... fields) { (read(fields), ...); }

 private:
  template <Number Field>
  void read(Field& number) {
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
  }
  void read(bool& truth) { truth = take(1)[0] != 0; }
  void read(std::string_view& text) { text = take(readLength()); }
  void read(std::string& text) { text = take(readLength()); }
  void read(marshal::Bytes& bytes);
  void read(Held<Name>& name);
  void read(Parcel& parcel);
  void read(Parcel::References& references);

  template <class Item>
  void read(std::vector<Item>& items) {
    for (std::size_t left = readLength(); left > 0; --left) {
      read(items.emplace_back());
    }
  }

  template <class Item>
  void read(std::optional<Item>& item) {
    if (take(1)[0] != 0) {
      read(item.emplace());
    }
  }

  template <class Record>
  auto read(Record& record) -> decltype(record.serialize(*this)) {
    record.serialize(*this);
  }

  template <std::size_t index>
  Frame frameOf();

  std::size_t readLength();

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) {
      throw ProtocolError("a packet ends within a frame");
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest_;
  Names& names_;
  Referents& referents_;
  NodeId nodes_;
  marshal::SharedBlock* block_;
};

}  // namespace paraml::cellrt
