#include "marshal/immutability.hpp"

#include <boost/container/small_vector.hpp>

#include "marshal/survey.hpp"

namespace paraml::marshal {

using gc::Header;
using gc::Value;

std::optional<std::size_t> sizeIfImmutable(Value value, const Names& names) {
  std::size_t fieldsLeft = Remembered::leastBytes / sizeof(gc::Word);
  std::size_t bytes = 0;
  boost::container::small_vector<Value, 32> pending{value};
  while (!pending.empty()) {
    const Value object = pending.back();
    pending.pop_back();
    const Header header = object.header();
    if ((header.bits() & (Header::staticBit | Header::deepBit)) != 0) {
      continue;
    }
    const bool isName = header.kind() == gc::Kind::External;
    if (header.isMutable() || header.scanned() > fieldsLeft ||
        (isName && !names.travels(gc::Heap::externalOf(object)))) {
      return std::nullopt;
    }
    fieldsLeft -= header.scanned();
    bytes += bytesOf(header);
    for (std::size_t index = 0; index < header.scanned(); ++index) {
      if (!object.field(index).isImmediate()) {
        pending.push_back(object.field(index));
      }
    }
  }
  return bytes;
}

}  // namespace paraml::marshal
