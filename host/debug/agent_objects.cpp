// What a node tells of the objects in its heap.
#include <cstring>

#include "cellrt/cell.hpp"
#include "host/debug/agent.hpp"
#include "host/objects.hpp"

namespace paraml::host::debug {
namespace {

using gc::Value;
using namespace protocol;

/// What is sent unasked, so that a list or a tree does not take a round trip for each node.
constexpr std::size_t mostPagesAhead = 256;
constexpr std::size_t mostBytesAhead = std::size_t{16} << 10U;

std::size_t bytesOf(gc::Header header) {
  return header.isSequence() ? header.length() * elementWidth(header.kind())
                             : header.words() * sizeof(Word);
}

void require(bool condition) {
  if (!condition) {
    throw Refusal("the debugger asked for something that is not there");
  }
}

}  // namespace

Word Agent::reveal(Word value) {
  if (!isImmediate(value)) {
    revealed_.insert(value);
  }
  return value;
}

Value Agent::revealed(Word object) const {
  require(revealed_.contains(object));
  return Value::fromBits(object);
}

Read::Answer Agent::answer(Cell& /*cell*/, const Read& read) {
  std::vector<Read::Page> pages{{.object = revealed(read.object).bits(), .number = read.page}};
  std::unordered_set<Word> seen{read.object};
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < pages.size(); ++index) {
    if (bytes > mostBytesAhead) {
      pages.resize(index);
      break;
    }
    const Value object = Value::fromBits(pages[index].object);
    const gc::Header header = object.header();
    const std::size_t size = header.kind() == gc::Kind::Closure ? 0 : bytesOf(header);
    const std::size_t first = std::min(size, pages[index].number * Read::pageBytes);
    const std::size_t end = std::min(size, first + Read::pageBytes);
    pages[index].header = header.bits();
    pages[index].bytes.assign(object.bytes() + first, end - first);
    bytes += end - first;
    for (std::size_t field = first / sizeof(Word);
         field < std::min(end / sizeof(Word), header.scanned()); ++field) {
      const Word value = reveal(object.fields()[field]);
      if (!isImmediate(value) && pages.size() < mostPagesAhead && seen.insert(value).second) {
        pages.push_back({.object = value});
      }
    }
  }
  return pages;
}

Describe::Answer Agent::answer(Cell& cell, const Describe& describe) {
  using enum cellrt::NameKind;
  const Value external = revealed(describe.name);
  require(external.header().kind() == gc::Kind::External);
  const auto& name = cellrt::Packer::unwrap<cellrt::Name>(external);
  const bool hasText = name.kind() == Process || name.kind() == Mailbox;
  return {name.id(),
          hasText ? LocalObjects(cell.shape(), cell.self()).nameText(describe.name) : ""};
}

Share::Answer Agent::answer(Cell& cell, const Share& share) {
  return reveal(cell.forms().kept(share.name).bits());
}

Gather::Answer Agent::answer(Cell& /*cell*/, const Gather& gather) {
  const std::size_t width = gather.width;
  std::vector<std::string> runs;
  for (const auto& [address, first, step, wanted] : gather.runs) {
    const Value object = revealed(address);
    const gc::Header header = object.header();
    require(header.isSequence() && step > 0 && width > 0);
    require(header.kind() != gc::Kind::Values || width == sizeof(Word));
    const std::size_t length = bytesOf(header) / width;
    const std::size_t count =
        first < length ? std::min(wanted, ((length - first - 1) / step) + 1) : 0;
    std::string& bytes = runs.emplace_back(count * width, '\0');
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t at = first + (index * step);
      std::memcpy(&bytes[index * width], object.bytes() + (at * width), width);
      if (header.kind() == gc::Kind::Values) {
        reveal(object.fields()[at]);
      }
    }
  }
  return runs;
}

Write::Answer Agent::answer(Cell& cell, const Write& write) {
  const Value object = revealed(write.object);
  const gc::Header header = object.header();
  require(header.isMutable() && write.width > 0 && write.width <= sizeof(Word) &&
          write.index < bytesOf(header) / write.width);
  if (header.scanned() == 0) {
    std::memcpy(object.bytes() + (write.index * write.width), &write.bits, write.width);
    return {};
  }
  require(write.width == sizeof(Word) && (write.bytes || isImmediate(write.bits)));
  gc::Heap& heap = cell.machine().heap();
  heap.store(object, write.index,
             write.bytes ? heap.makeString(*write.bytes) : Value::fromBits(write.bits));
  return {};
}

}  // namespace paraml::host::debug
