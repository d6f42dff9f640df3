#include "interp/journal.hpp"

#include <algorithm>
#include <ranges>

namespace paraml::interp {
namespace {

using gc::Header;
using gc::Value;
using gc::Word;

/// To make an entry takes about as long as to copy this many words, there and back.
constexpr std::size_t wordsPerEntry = 64;

}  // namespace

Journal::~Journal() {
  if (isRoot_) {
    heap_.removeRoots(*this);
  }
}

void Journal::save(Value object, std::size_t first, std::size_t count) {
  if (!std::exchange(isRoot_, true)) {
    heap_.addRoots(*this);
  }
  credit_ += wordsPerEntry + count;
  if (const std::size_t words = object.header().words(); words <= credit_) {
    credit_ -= words;
    first = 0;
    count = words;
    *object.object() &= ~Header::watchedBit;
  }
  saved_.insert(saved_.end(), object.fields() + first, object.fields() + first + count);
  entries_.push_back({object.bits(), first, count});
}

std::size_t Journal::undo() {
  const Word* end = saved_.data() + saved_.size();
  for (const Entry& entry : std::views::reverse(entries_)) {
    const Value object = Value::fromBits(entry.object);
    end -= entry.count;
    std::copy_n(end, entry.count, object.fields() + entry.first);
    if (object.header().scanned() != 0) {
      heap_.storedRange(object, entry.first, entry.count);
    }
    *object.object() |= Header::watchedBit;
  }
  const std::size_t words = saved_.size();
  entries_.clear();
  saved_.clear();
  credit_ = oldEntries_ = oldSaved_ = 0;
  return words;
}

void Journal::visitRoots(gc::RootVisitor& visitor) {
  const std::size_t skipped = visitor.isMinor() ? oldEntries_ : 0;
  Word* saved = saved_.data() + (visitor.isMinor() ? oldSaved_ : 0);
  for (Entry& entry : std::span(entries_).subspan(skipped)) {
    visitor.visit(entry.object);
    if (Value::fromBits(entry.object).header().scanned() != 0) {
      for (Word& word : std::span(saved, entry.count)) {
        visitor.visit(word);
      }
    }
    saved += entry.count;
  }
  oldEntries_ = entries_.size();
  oldSaved_ = saved_.size();
}

void saveWatched(World& world, Value object, std::size_t firstByte, std::size_t bytes) {
  const std::size_t first = firstByte / sizeof(Word);
  const std::size_t end = (firstByte + bytes + sizeof(Word) - 1) / sizeof(Word);
  if (world.journal) {
    world.journal->save(object, first, end - first);
  }
}

}  // namespace paraml::interp
