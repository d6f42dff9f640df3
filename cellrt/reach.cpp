#include "cellrt/reach.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <string_view>

#include "interp/operations.hpp"

namespace paraml::cellrt {

using gc::Header;
using gc::Value;

namespace {

void chargeFor(interp::PrimitiveCall& call, std::size_t words) {
  call.charge(1 + static_cast<std::int64_t>(words / interp::wordsPerFuel));
}

std::size_t hashOf(const gc::Word* words, std::size_t count) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(words), count * sizeof *words});
}

}  // namespace

Reach::Marked::~Marked() {
  for (const Node& node : nodes) {
    *node.object.object() = node.header.bits();
  }
}

Reach::Reach(interp::PrimitiveCall& call, Value box, std::size_t mostWords)
    : call_(call), mostWords_(mostWords) {
  add(box);
  for (std::size_t holder = 0; holder < marked_.nodes.size() && isComplete(); ++holder) {
    const Value object = marked_.nodes[holder].object;
    const std::size_t scanned = marked_.nodes[holder].header.scanned();
    chargeFor(call, scanned);
    for (std::size_t index = 0; index < scanned; ++index) {
      const Value field = object.field(index);
      std::size_t held = numberOf(field);
      if (held == none && mayReachMutable(field)) {
        held = add(field);
      }
      if (held != none) {
        holders_.push_back({holder, marked_.nodes[held].firstHolder});
        marked_.nodes[held].firstHolder = holders_.size() - 1;
      }
    }
  }
}

std::size_t Reach::numberOf(Value value) {
  if (value.isImmediate() || (value.header().bits() & Header::presentBit) != 0) {
    return none;
  }
  return value.header().bits() / 2;
}

/// Of raw data that cannot change, only the start counts.
std::size_t Reach::digestOf(Value field) {
  constexpr std::size_t sampledWords = 32;
  if (const std::size_t number = numberOf(field); number != none) {
    return number;
  }
  if (field.isImmediate() || field.header().isStatic()) {
    return field.bits();
  }
  const Header header = field.header();
  const std::size_t words = header.scanned() == 0 ? std::min(header.words(), sampledWords) : 0;
  return hashOf(field.fields(), words) + header.words();
}

std::size_t Reach::digest() const {
  std::size_t digest = 0;
  for (const Node& node : marked_.nodes) {
    const std::size_t scanned = node.header.scanned();
    for (std::size_t index = 0; index < scanned; ++index) {
      boost::hash_combine(digest, digestOf(node.object.field(index)));
    }
    boost::hash_combine(digest,
                        hashOf(node.object.fields() + scanned, node.header.words() - scanned));
  }
  chargeFor(call_, words_);
  return digest;
}

std::size_t Reach::add(Value object) {
  const std::size_t number = marked_.nodes.size();
  marked_.nodes.push_back({.object = object, .header = object.header()});
  words_ += 1 + object.header().words();
  *object.object() = 2 * number;
  return number;
}

void Reach::select(Value object) {
  if (const std::size_t number = numberOf(object); number != none) {
    selected_.push_back(number);
  }
}

Value Reach::copySelected() {
  if (!hasSelection()) {
    return marked_.nodes[0].object;
  }
  while (hasSelection()) {
    Node& node = marked_.nodes[selected_.back()];
    selected_.pop_back();
    if (!node.copy.isImmediate()) {
      continue;
    }
    // It is whole from the start, in case a later allocation fails.
    node.copy = call_.heap->allocate(node.header.without(Header::watchedBit | Header::seenBit));
    std::copy_n(node.object.fields(), node.header.words(), node.copy.fields());
    chargeFor(call_, node.header.words());
    for (std::size_t next = node.firstHolder; next != none; next = holders_[next].next) {
      selected_.push_back(holders_[next].node);
    }
  }
  for (const Node& node : marked_.nodes) {
    if (!node.copy.isImmediate()) {
      fill(node);
    }
  }
  return marked_.nodes[0].copy;
}

/// Makes a copy hold the copies of its fields.
void Reach::fill(const Node& node) {
  for (std::size_t index = 0; index < node.header.scanned(); ++index) {
    const std::size_t held = numberOf(node.object.field(index));
    if (held != none && !marked_.nodes[held].copy.isImmediate()) {
      node.copy.fields()[index] = marked_.nodes[held].copy.bits();
    }
  }
}

}  // namespace paraml::cellrt
