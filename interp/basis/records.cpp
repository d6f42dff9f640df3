// Many small records of one shape, kept as plain bytes: their header, and then the fields of each.
// Cellular keeps states so, since a million that were replaced at every step would all be promoted.
#include "interp/basis/data.hpp"
#include "interp/basis/groups.hpp"

namespace paraml::interp::basis {
namespace {

using gc::Header;
using gc::Word;

/// Larger records cost more to copy at every step than to collect when they change.
constexpr std::size_t mostFields = 12;

Header shapeOf(Value record) {
  return record.header().without(Header::staticBit | Header::deepBit | Header::watchedBit |
                                 Header::seenBit);
}

/// The fields of the record in that place.
Word* fieldsAt(Value bytes, Int place) {
  return bytes.fields() + 1 + place * Header(bytes.fields()[0]).words();
}

/// Stores an array's records from a place on, unless one has another shape or holds a pointer.
bool put(PrimitiveCall& call, Value bytes, Int first, Int stride, Value records) {
  const Header shape(bytes.fields()[0]);
  const std::size_t count = records.header().length();
  const std::size_t words = shape.words();
  const std::size_t scanned = shape.scanned();
  call.charge(static_cast<Int>(count * words));
  Word* into = fieldsAt(bytes, first);
  for (std::size_t index = 0; index < count; ++index, into += stride * words) {
    const Value record = records.field(index);
    if (record.isImmediate() || shapeOf(record).bits() != shape.bits()) {
      return false;
    }
    for (std::size_t field = 0; field < words; ++field) {
      const Value value = record.field(field);
      if (field < scanned && !value.isImmediate()) {
        return false;
      }
      into[field] = value.bits();
    }
  }
  return true;
}

/// No bytes, unless all the elements of the array, which is not empty, are such records.
Value flatten(PrimitiveCall& call, Value records) {
  const Value nothing = call.heap->makeString("");
  if (records.header().kind() != gc::Kind::Values || records.field(0).isImmediate()) {
    return nothing;
  }
  const Header shape = shapeOf(records.field(0));
  if (shape.kind() != gc::Kind::Record || shape.isMutable() || shape.words() > mostFields) {
    return nothing;
  }
  const std::size_t words = 1 + records.header().length() * shape.words();
  const Value bytes = call.heap->allocate(
      Header::sequence(gc::Kind::Bytes, words * sizeof(Word)).with(Header::mutableBit));
  bytes.fields()[0] = shape.bits();
  return put(call, bytes, 0, 1, records) ? bytes : nothing;
}

/// An array of new records.
Value take(PrimitiveCall& call, Value bytes, Int first, Int stride, Int count) {
  const Header shape(bytes.fields()[0]);
  const std::size_t words = shape.words();
  call.charge(count * static_cast<Int>(words));
  const Value records = call.heap->makeFilled(
      Header::sequence(gc::Kind::Values, count).with(Header::mutableBit), Value().bits());
  const Word* from = fieldsAt(bytes, first);
  for (Int index = 0; index < count; ++index, from += stride * words) {
    const Value record = call.heap->allocate(shape);
    // For so few words, a loop that the compiler cannot turn into a call is the faster.
    for (std::size_t field = 0; field < mostFields && field < words; ++field) {
      record.fields()[field] = from[field];
    }
    call.heap->store(records, index, record);
  }
  return records;
}

}  // namespace

void addRecordPrimitives(PrimitiveTable& table) {
  table["records_flatten"] = adapt<flatten>;
  table["records_put"] = adapt<put>;
  table["records_take"] = adapt<take>;
}

}  // namespace paraml::interp::basis
