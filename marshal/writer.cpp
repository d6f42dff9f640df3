#include "marshal/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>
#include <utility>

#include "lang/support/varint.hpp"
#include "marshal/integers.hpp"
#include "marshal/pages.hpp"
#include "marshal/private_ref.hpp"

namespace paraml::marshal {

using gc::Header;
using gc::Kind;
using gc::Value;
using gc::Word;

namespace {

/// More than any item takes, its raw data apart.
constexpr std::size_t itemRoom = 64;

constexpr std::size_t leastSplicedBytes = 1024;

/// How many captured variables an error names, at most, from each end of the way.
constexpr std::size_t variablesAtEachEnd = 4;

char* writeCode(char* out, Word code) {
  *out = static_cast<char>(code);
  return out + 1;
}

char* writeBytes(char* out, std::string_view bytes) {
  return out + bytes.copy(out, bytes.size());
}

/// `code` plus one less than the number's length in bytes, and then those bytes.
char* writeSized(char* out, format::Code code, Word number) {
  const unsigned moreBytes = (std::bit_width(number | 1U) - 1) / 8;
  out = writeCode(out, code + moreBytes);
  std::memcpy(out, &number, sizeof number);
  return out + moreBytes + 1;
}

char* writeInteger(char* out, std::int64_t integer) {
  if (static_cast<Word>(integer) < format::smallIntegers) {
    return writeCode(out, format::SmallInteger + integer);
  }
  return writeSized(out, format::Integer, zigzag(integer));
}

/// A walk mostly waits for memory. Objects that were made or promoted together lie together, though
/// in either direction, and with jumps that the processor does not foresee.
void prefetchAround(Value object) {
  constexpr Word distance = 2048;
  __builtin_prefetch(Value::fromBits(object.bits() + distance).object(), 1);
  __builtin_prefetch(Value::fromBits(object.bits() - distance).object(), 1);
}

bool isSmallRecord(Header header) {
  return header.kind() == Kind::Record && !header.isMutable() &&
         header.scanned() == header.words() && header.words() - 1 < format::smallFields &&
         header.tag() < format::smallTags;
}

/// The variable that a closure holds in `field`, or "".
std::string_view capturedAt(Value closure, std::size_t field) {
  const auto& captured = interp::Descriptor::of(closure.field(0)).function->captured;
  return field - 1 < captured.size() ? std::string_view(captured[field - 1]) : "";
}

}  // namespace

Encoded Writer::write(Value root, const Recall* recall, std::uint64_t since, Survey& survey) {
  struct ResetOnExit {
    Writer& writer;
    ~ResetOnExit() { writer.reset(); }
  } const resetOnExit{*this};

  recall_ = recall;
  since_ = since;
  char* out = writeCode(output_.withRoom(output_.begin(), itemRoom), format::Tree);
  Bytes bytes = assemble(walk(out, root));
  if (recall != nullptr && recall->largestNew > 0 && fixedBytes_ >= Remembered::leastBytes) {
    if (!allFixed_) {
      survey.parts = fixedParts(visited_.elements());
    } else if (Remembered::costOf(fixedBytes_, bytes.size(), visited_.size()) <=
               recall->largestNew) {
      handOverObjects(survey);
    }
  }
  return {.bytes = std::move(bytes),
          .units = units_,
          .names = std::move(namesFound_),
          .graphs = std::move(graphs_)};
}

char* Writer::walk(char* out, Value root) {
  Word rootField = root.bits();
  format::Fields fields{&rootField, &rootField + 1};
  std::size_t fixedBytes = 0;
  while (true) {
    if (fields.next == fields.end) {
      if (pending_.empty()) {
        fixedBytes_ = fixedBytes;
        return out;
      }
      fields = pending_.pop();
    }
    const Value value = Value::fromBits(*fields.next++);
    out = output_.withRoom(out, itemRoom);
    if (value.isImmediate()) {
      out = writeInteger(out, value.toInt());
      continue;
    }

    prefetchAround(value);
    const Header header = value.header();
    if ((header.bits() & Header::presentBit) == 0) {
      writeCode(output_.begin(), format::Graph);
      out = writeSized(out, format::Earlier, visited_.size() - 1 - header.bits() / 2);
      continue;
    }
    if ((header.bits() & (Header::staticBit | Header::deepBit)) != 0) {
      if (char* end = header.isStatic() ? writeStatic(out, value) : writeRecalled(out, value)) {
        out = end;
        continue;
      }
    }

    const Word number = visited_.size();
    visited_.push({value, header});
    *value.object() = number * 2;
    if (isSmallRecord(header)) [[likely]] {
      fixedBytes += bytesOf(header);
      out = writeCode(
          out, format::SmallRecord + header.tag() * format::smallFields + header.words() - 1);
    } else {
      allFixed_ = allFixed_ && isFixed(header);
      fixedBytes += isFixed(header) ? bytesOf(header) : 0;
      if (char* end = writeIntegers(out, value, header)) {
        out = end;
        continue;
      }
      out = writeObject(out, value, header);
      if (isPrivateRef(header)) {
        out = writeInteger(out, 0);
        continue;
      }
    }
    if (header.scanned() != 0) {
      if (fields.next != fields.end) {
        pending_.push(fields);
      }
      fields = {value.fields(), value.fields() + header.scanned()};
    }
  }
}

char* Writer::writeStatic(char* out, Value object) {
  const interp::StaticName name = interp::CodeStore::nameOf(object);
  out =
      writeCode(out, object.header().kind() == Kind::Function ? format::Function : format::Static);
  if (name.unit >= unitPlaces_.size()) {
    unitPlaces_.resize(code_.size());
  }
  std::uint32_t& place = unitPlaces_[name.unit];
  if (place != 0) {
    out = writeVarint(out, place - 1);
  } else {
    const interp::LoadedUnit& unit = code_[name.unit];
    out = writeVarint(out, units_.size());
    std::memcpy(out, &unit.unit.id, sizeof unit.unit.id);
    out += sizeof unit.unit.id;
    units_.push_back(&unit);
    place = units_.size();
  }
  return writeVarint(out, name.index);
}

char* Writer::writeRecalled(char* out, Value object) {
  const std::optional<Catalogue::Place> place =
      recall_ != nullptr ? catalogue_.find(object, *recall_, since_) : std::nullopt;
  if (!place) {
    return nullptr;
  }
  const auto [known, isNew] = graphPlaces_.try_emplace(place->graph, graphs_.size());
  if (isNew) {
    graphs_.push_back(place->graph->shared_from_this());
  }
  out = writeVarint(writeCode(out, format::Recalled), known->second);
  return writeVarint(out, place->number);
}

char* Writer::writeObject(char* out, Value object, Header header) {
  if (header.kind() == Kind::External) {
    // Whoever judges the object sees it with its header.
    const Word mark = std::exchange(*object.object(), header.bits());
    const gc::External& external = gc::Heap::externalOf(object);
    if (!names_.travels(external)) {
      throw Unsendable(external.describe() + " cannot leave its process" + wayToLatest());
    }
    *object.object() = mark;
    namesFound_.push_back(object);
    return writeCode(out, format::Name);
  }

  const Word mutability = header.isMutable() ? 1 : 0;
  if (header.isSequence()) {
    const Word kind = static_cast<Word>(header.kind()) - static_cast<Word>(Kind::Values);
    out = writeCode(out, format::Sequence + 2 * kind + mutability);
    out = writeVarint(out, header.length());
  } else {
    out = writeCode(
        out, header.kind() == Kind::Closure ? Word{format::Closure} : format::Record + mutability);
    out = writeVarint(out, header.words());
    out = writeVarint(out, header.scanned());
    out = writeVarint(out, header.tag());
  }
  const char* raw = object.bytes() + header.scanned() * sizeof(Word);
  return writeRaw(out, {raw, format::rawBytes(header)});
}

inline char* Writer::writeIntegers(char* out, Value object, Header header) {
  if (header.kind() != Kind::Values || header.length() < integers::leastLength) {
    return nullptr;
  }
  const std::span<const Word> values(object.fields(), header.length());
  const std::optional<unsigned> scale = integers::scaleFor(values);
  if (!scale) {
    return nullptr;
  }
  out = writeCode(out, format::Integers + (2 * *scale) + (header.isMutable() ? 1 : 0));
  out = writeVarint(out, values.size());
  splices_.push({static_cast<std::size_t>(out - output_.begin()), {}, values, *scale});
  return out;
}

char* Writer::writeRaw(char* out, std::string_view data) {
  if (data.size() >= leastSplicedBytes) {
    splices_.push({static_cast<std::size_t>(out - output_.begin()), data});
    return out;
  }
  return writeBytes(output_.withRoom(out, data.size()), data);
}

Bytes Writer::assemble(const char* end) const {
  const std::string_view output(output_.begin(), end);
  std::size_t size = output.size();
  for (const Splice& splice : splices_.elements()) {
    size += splice.size();
  }
  const auto copyTo = [&](char* out) {
    std::size_t done = 0;
    for (const Splice& splice : splices_.elements()) {
      out = writeBytes(out, output.substr(done, splice.offset - done));
      writeBytes(out, splice.data);
      integers::pack(splice.integers, splice.scale, out);
      out += splice.size();
      done = splice.offset;
    }
    writeBytes(out, output.substr(done));
  };
  if (size >= Block::leastBytes) {
    SharedBlock block = makeBlock_(size);
    copyTo(block->data());
    return Bytes(std::move(block));
  }
  if (splices_.empty()) {
    return Bytes(output);
  }
  std::string own(size, '\0');
  copyTo(own.data());
  return Bytes(std::move(own));
}

// In depth-first order, the latest earlier object that points to another is the one that led to it.
std::string Writer::wayToLatest() const {
  std::vector<std::string_view> variables;
  Value target = visited_.elements().back().object;
  for (const auto& [object, header] : std::views::reverse(visited_.elements())) {
    const Word* begin = object.fields();
    const Word* end = begin + header.scanned();
    const Word* field = std::find(begin, end, target.bits());
    if (field == end) {
      continue;
    }
    target = object;
    if (header.kind() == Kind::Closure && !capturedAt(object, field - begin).empty()) {
      variables.push_back(capturedAt(object, field - begin));
    }
  }
  if (variables.empty()) {
    return "";
  }
  std::ranges::reverse(variables);
  if (variables.size() > 2 * variablesAtEachEnd) {
    variables.erase(variables.begin() + variablesAtEachEnd + 1,
                    variables.end() - variablesAtEachEnd);
    variables[variablesAtEachEnd] = "...";
  }
  return fmt::format(": it is reached through the captured variable{} {}",
                     variables.size() == 1 ? "" : "s", fmt::join(variables, " -> "));
}

void Writer::handOverObjects(Survey& survey) {
  survey.heapBytes = fixedBytes_;
  survey.objects.reserve(visited_.size());
  expectFilling(survey.objects.data(), visited_.size() * sizeof(Word));
  for (const Visited& each : visited_.elements()) {
    survey.objects.push_back(each.object.bits());
  }
  restoreHeaders(Header::deepBit);
}

void Writer::restoreHeaders(Word flags) {
  constexpr std::size_t ahead = 32;
  const std::span<const Visited> visited = visited_.elements();
  for (std::size_t number = 0; number < visited.size(); ++number) {
    __builtin_prefetch(visited[std::min(number + ahead, visited.size() - 1)].object.object(), 1);
    *visited[number].object.object() = visited[number].header.with(flags).bits();
  }
  visited_.clear();
}

void Writer::reset() {
  fixedBytes_ = 0;
  allFixed_ = true;
  restoreHeaders(0);
  for (const interp::LoadedUnit* unit : units_) {
    unitPlaces_[unit->number] = 0;
  }
  units_.clear();
  namesFound_.clear();
  graphs_.clear();
  if (!graphPlaces_.empty()) {
    graphPlaces_.clear();
  }
  output_.clear();
  splices_.clear();
  pending_.clear();
}

}  // namespace paraml::marshal
