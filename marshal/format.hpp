// The wire format of a value.
//
// One byte, `Preamble`, is followed by the graph in depth-first order, one item for the root and
// one for each scanned field. The item of an object comes with its raw data, and before the items
// of its fields. Objects and names are numbered as they appear, at both ends alike; a later
// reference gives the distance back. An item starts with a `Code`, whose low bits may hold more:
//
//   1nnnnnnn                                   the integer n
//   01tttfff                                   an immutable record of f + 1 values, with tag t
//   Integer + n    n + 1 bytes                 an integer, zigzagged
//   Earlier + n    n + 1 bytes                 that many objects back, where 0 is the latest
//   Sequence + 2k + m  length, raw data        of kind Values + k; mutable if m
//   Integers + 2s + m  length, raw data        of kind Values, as integers of 2^s bytes
//   Record + m     fields, scanned, tag, raw   mutable if m
//   Closure        fields, scanned, tag, raw   the next item is a Function
//   Static         unit, index                 a static object
//   Function       unit, index                 a descriptor
//   Name                                       the next of the names that go beside the bytes
//   Recalled       graph, number               an object of a graph that is listed beside them
//
// Lengths, counts and indices are varints, and all else is little-endian. Units too are numbered
// as they appear, and the first use of a number is followed by the unit's 16-byte name.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "gc/value.hpp"

namespace paraml::marshal::format {

static_assert(std::endian::native == std::endian::little, "raw data is copied as it stands");

/// Says which version of the format follows, and whether the reader must remember the objects.
enum Preamble : std::uint8_t { Tree = 0xA2, Graph = 0xA3 };

enum Code : std::uint8_t {
  Integer = 0x00,
  Earlier = 0x08,
  Sequence = 0x10,
  Record = 0x18,
  Closure = 0x1A,
  Static = 0x1B,
  Function = 0x1C,
  Name = 0x1D,
  Recalled = 0x1E,
  Integers = 0x20,
  SmallRecord = 0x40,
  SmallInteger = 0x80,
};

/// Small integers, and the fields and tags of small records, are below these.
constexpr gc::Word smallIntegers = 128;
constexpr gc::Word smallFields = 8;
constexpr gc::Word smallTags = 8;

/// The size of what follows an object's scanned fields, without padding.
constexpr std::size_t rawBytes(gc::Header header) {
  switch (header.kind()) {
    case gc::Kind::Bytes:
      return header.length();
    case gc::Kind::Raw32:
      return header.length() * sizeof(std::uint32_t);
    default:
      return (header.words() - header.scanned()) * sizeof(gc::Word);
  }
}

/// The scanned fields of an object that a walk has yet to reach.
struct Fields {
  gc::Word* next = nullptr;
  gc::Word* end = nullptr;
};

}  // namespace paraml::marshal::format
