// Bulk work on vectors, arrays and strings. Those named sequence_ take any kind of element.
#include <algorithm>
#include <cstring>

#include "interp/basis/data.hpp"
#include "interp/basis/groups.hpp"
#include "interp/journal.hpp"

namespace paraml::interp::basis {
namespace {

using gc::Header;
using gc::Kind;

/// InternalUnsafe.maxLength.
constexpr Int maxLength = (Int{1} << 40) - 1;

struct Range {
  Value base;
  Int start;
  Int count;
};

Int elementBytes(Kind kind) {
  if (kind == Kind::Bytes) {
    return 1;
  }
  return kind == Kind::Raw32 ? 4 : 8;
}

/// With plain stores, which suffice for a new object.
void transfer(PrimitiveCall& call, const Range& source, Value target, Int offset) {
  const Int width = elementBytes(target.header().kind());
  std::memmove(target.bytes() + offset * width, source.base.bytes() + source.start * width,
               source.count * width);
  chargeBytes(call, source.count * width);
}

Value extract(PrimitiveCall& call, Value base, Int start, Int count) {
  const Value result = call.heap->allocate(Header::sequence(base.header().kind(), count));
  transfer(call, {base, start, count}, result, 0);
  return result;
}

void copy(PrimitiveCall& call, Value source, Int start, Int count, Value target, Int offset) {
  const Int width = elementBytes(target.header().kind());
  beforeStore(*call.world, target, offset * width, count * width);
  transfer(call, {source, start, count}, target, offset);
  if (target.header().kind() == Kind::Values) {
    call.heap->storedRange(target, offset, count);
  }
}

Range wholeOf(Value sequence) {
  return {sequence, 0, static_cast<Int>(sequence.header().length())};
}

Range rangeOf(Value slice) {
  return {slice.field(0), slice.field(1).toInt(), slice.field(2).toInt()};
}

/// The vector of all the parts in a list, with a separator between each two, or an immediate if
/// that is too long. An empty polymorphic vector is one of values whatever its type, and so tells
/// nothing of the kind.
template <Range (*RangeOf)(Value)>
Value joinParts(PrimitiveCall& call, Kind kind, const Range& separator, Value parts) {
  Int length = 0;
  Int items = 0;
  forEachItem(parts, [&](Value part) {
    const Range range = RangeOf(part);
    if (range.count > 0) {
      kind = range.base.header().kind();
    }
    length = std::min(length + range.count + (items++ > 0 ? separator.count : 0), maxLength + 1);
  });
  call.charge(8 * items);
  if (length > maxLength) {
    return none;
  }
  const Value result = call.heap->allocate(Header::sequence(kind, length));
  Int offset = 0;
  forEachItem(parts, [&](Value part) {
    const Range range = RangeOf(part);
    transfer(call, range, result, offset);
    offset += range.count;
    if (separator.count > 0 && --items > 0) {
      transfer(call, separator, result, offset);
      offset += separator.count;
    }
  });
  return result;
}

/// Of a list that is not empty.
template <Range (*RangeOf)(Value)>
Value join(PrimitiveCall& call, Value parts) {
  const bool bytes = RangeOf(parts.field(0)).base.header().kind() == Kind::Bytes;
  return joinParts<RangeOf>(call, bytes ? Kind::Bytes : Kind::Values, {}, parts);
}

template <Range (*RangeOf)(Value)>
Value joinBytes(PrimitiveCall& call, Value separator, Value parts) {
  return joinParts<RangeOf>(call, Kind::Bytes, wholeOf(separator), parts);
}

Value append(PrimitiveCall& call, Value first, Value second) {
  const std::string_view left = first.text();
  const std::string_view right = second.text();
  if (left.empty() || right.empty()) {
    return left.empty() ? second : first;
  }
  const std::size_t length = left.size() + right.size();
  const Value result = call.heap->allocate(Header::sequence(Kind::Bytes, length));
  std::memcpy(result.bytes(), left.data(), left.size());
  std::memcpy(result.bytes() + left.size(), right.data(), right.size());
  chargeBytes(call, length);
  return result;
}

void fill(PrimitiveCall& call, Value bytes, unsigned char byte) {
  beforeStore(*call.world, bytes, 0, bytes.header().length());
  std::memset(bytes.bytes(), byte, bytes.header().length());
  chargeBytes(call, bytes.header().length());
}

Int compare(PrimitiveCall& call, Value left, Int leftStart, Int leftCount, Value right,
            Int rightStart, Int rightCount) {
  const Int common = std::min(leftCount, rightCount);
  chargeBytes(call, common);
  const int order = std::memcmp(left.bytes() + leftStart, right.bytes() + rightStart, common);
  return order != 0 ? order : leftCount - rightCount;
}

Int search(PrimitiveCall& call, std::string_view wanted, Value text, Int start, Int count) {
  const char* first = text.bytes() + start;
  const auto* found = static_cast<const char*>(memmem(first, count, wanted.data(), wanted.size()));
  chargeBytes(call, found != nullptr ? found - first : count);
  return found != nullptr ? found - text.bytes() : -1;
}

}  // namespace

void addSequencePrimitives(PrimitiveTable& table) {
  table["sequence_extract"] = adapt<extract>;
  table["sequence_copy"] = adapt<copy>;
  table["sequence_join"] = adapt<join<wholeOf>>;
  table["sequence_join_slices"] = adapt<join<rangeOf>>;
  table["bytes_join"] = adapt<joinBytes<wholeOf>>;
  table["bytes_join_slices"] = adapt<joinBytes<rangeOf>>;
  table["bytes_append"] = adapt<append>;
  table["bytes_fill"] = adapt<fill>;
  table["bytes_compare"] = adapt<compare>;
  table["bytes_search"] = adapt<search>;
}

}  // namespace paraml::interp::basis
