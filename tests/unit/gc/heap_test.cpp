#include "gc/heap.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <random>
#include <set>
#include <vector>

using namespace paraml::gc;

namespace {

constexpr HeapOptions tiny{.nurseryBytes = 4096};

Value integer(std::size_t n) {
  return Value::fromInt(static_cast<std::int64_t>(n));
}

Value makeArray(Heap& heap, std::size_t length, Value element = {}) {
  const Value array =
      heap.allocate(Header::sequence(Kind::Values, length).with(Header::mutableBit));
  std::fill_n(array.fields(), length, element.bits());
  return array;
}

/// The boxed numbers length - 1 down to 0, collecting on the way if `collects`.
Root makeList(Heap& heap, std::size_t length, bool collects) {
  Root list(heap, Value());
  for (std::size_t index = 0; index < length; ++index) {
    list = Root(heap, heap.makeRecord({heap.makeRecord({integer(index), Value()}), list.get()}, 1));
    if (collects && heap.wantsCollection()) {
      heap.collect();
    }
  }
  return list;
}

bool isList(Value list, std::size_t length) {
  for (; !list.isImmediate(); list = list.field(1)) {
    if (length == 0 || list.field(0).field(0) != integer(--length)) {
      return false;
    }
  }
  return length == 0;
}

class Counted final : public External {
 public:
  explicit Counted(int& alive, Root held = {}) : alive_(alive), held_(std::move(held)) { ++alive_; }
  ~Counted() override { --alive_; }
  std::string describe() const override { return "a counted thing"; }

 private:
  int& alive_;
  Root held_;
};

}  // namespace

TEST_CASE("promotion keeps contents, sharing and cycles") {
  Heap heap(tiny);
  const Value text = heap.makeString("thirteen long");
  const Value cycle = makeArray(heap, 1);
  heap.store(cycle, 0, cycle);
  const Root root(heap, heap.makeRecord({text, text, cycle, heap.makeString("")}, 7));
  REQUIRE(heap.isYoung(root.get()));
  heap.collectAll();

  const Value record = root.get();
  CHECK(!heap.isYoung(record));
  CHECK(record.header().tag() == 7);
  CHECK(record.field(0) == record.field(1));
  CHECK(record.field(0).text() == "thirteen long");
  CHECK(record.field(2).field(0) == record.field(2));
  CHECK(record.field(3).text().empty());
}

TEST_CASE("a raw field that looks like a young address is left alone") {
  Heap heap(tiny);
  const Value text = heap.makeString("moves");
  const Value record = heap.allocate(Header::fixed(Kind::Record, 2, 1));
  record.fields()[0] = text.bits();
  record.fields()[1] = text.bits();
  const Root root(heap, record);
  heap.collect();
  CHECK(root.get().field(0) != text);
  CHECK(root.get().field(1) == text);
}

TEST_CASE("a raw field that looks like an old address keeps nothing alive") {
  Heap heap(tiny);
  const Value record = heap.allocate(Header::fixed(Kind::Record, 2, 1));
  record.fields()[0] = Value().bits();
  record.fields()[1] = makeArray(heap, 100000).bits();
  const Root root(heap, record);
  heap.collectAll();
  CHECK(heap.statistics().liveBytes == 24);
}

TEST_CASE("strings of every size class survive, with zero padding") {
  Heap heap(tiny);
  std::vector<std::pair<Root, std::string>> strings;
  for (std::size_t length = 0; length < 40000; length += 1 + length / 100) {
    std::string text(length, static_cast<char>('a' + length % 26));
    heap.makeString(std::string(length + 7, '#'));
    strings.emplace_back(Root(heap, heap.makeString(text)), text);
    heap.collect();
  }
  heap.collectAll();
  for (auto& [root, text] : strings) {
    text.resize(root.get().header().words() * sizeof(Word));
    REQUIRE(std::string_view(root.get().bytes(), text.size()) == text);
  }
}

TEST_CASE("a long list survives minor and major collections") {
  Heap heap(tiny);
  const Root list = makeList(heap, 200000, true);
  heap.collectAll();
  CHECK(heap.statistics().majorCollections > 3);
  CHECK(heap.statistics().liveBytes == 200000 * 48);
  CHECK(isList(list.get(), 200000));
}

TEST_CASE("allocation from C++ runs on past the whole nursery without collecting") {
  Heap heap(tiny);
  const Root first = makeList(heap, 10, false);
  while (heap.isYoung(makeArray(heap, Heap::largeWords))) {
  }
  const Root second(heap, heap.makeRecord({first.get()}));
  CHECK(!heap.isYoung(second.get()));
  CHECK(heap.statistics().minorCollections == 0);
  CHECK(heap.wantsCollection());
  heap.collect();
  CHECK(second.get().field(0) == first.get());
  CHECK(isList(first.get(), 10));
}

TEST_CASE("large objects are born old, may hold young values, and bring on a collection") {
  Heap heap;
  CHECK(heap.isYoung(makeArray(heap, Heap::largeWords)));
  const Root large(heap, makeArray(heap, Heap::largeWords + 1, heap.makeString("element")));
  CHECK(!heap.isYoung(large.get()));
  heap.collect();
  CHECK(!heap.isYoung(large.get().field(Heap::largeWords)));
  CHECK(large.get().field(Heap::largeWords).text() == "element");

  heap.allocate(Header::sequence(Kind::Bytes, 40 << 20));
  CHECK(heap.wantsCollection());
  heap.collect();
  CHECK(heap.statistics().majorCollections == 1);
  CHECK(heap.statistics().liveBytes < 1 << 20);
}

TEST_CASE("random assignments to an old array agree with a model") {
  Heap heap(tiny);
  constexpr std::size_t length = 20000;
  const Root array(heap, makeArray(heap, length, heap.makeRecord({integer(0)})));
  std::vector<std::size_t> model(length);
  std::mt19937 random(1);
  for (std::size_t step = 1; step <= 200000; ++step) {
    const std::size_t index = random() % (length - 3);
    const Value box = heap.makeRecord({integer(step)});
    const std::size_t count = step % 5 == 0 ? 3 : 1;
    if (count == 1) {
      heap.store(array.get(), index, box);
    } else {
      std::fill_n(array.get().fields() + index, count, box.bits());
      heap.storedRange(array.get(), index, count);
    }
    std::fill_n(&model[index], count, step);
    if (random() % 20000 == 0) {
      heap.collect();
    }
  }
  heap.collectAll();
  std::size_t wrong = 0;
  for (std::size_t index = 0; index < length; ++index) {
    wrong += array.get().field(index).field(0) == integer(model[index]) ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("assigning a few slots for ever remembers a bounded number") {
  Heap heap(tiny);
  const Root array(heap, makeArray(heap, 2));
  heap.collect();
  const Value young = heap.makeString("young");
  std::ptrdiff_t mostRoom = 0;
  for (std::size_t step = 0; step < 1000000; ++step) {
    heap.store(array.get(), step % 2, Value());
    heap.store(array.get(), step % 2, young);
    mostRoom = std::max(mostRoom, heap.nursery().rememberedEnd - heap.nursery().rememberedNext);
  }
  CHECK(mostRoom < 20000);
  heap.collect();
  CHECK(array.get().field(0).text() == "young");
  CHECK(array.get().field(1).text() == "young");
}

TEST_CASE("externals are destroyed by the collection that finds them dead") {
  int alive = 0;
  {
    Heap heap;
    const Root kept(heap, heap.makeExternal(std::make_unique<Counted>(
                              alive, Root(heap, heap.makeString("released last")))));
    Root dropped(heap, heap.makeExternal(std::make_unique<Counted>(alive)));
    for (int count = 0; count < 1000; ++count) {
      heap.makeExternal(std::make_unique<Counted>(alive));
    }
    heap.collect();
    CHECK(alive == 2);
    dropped = Root();
    heap.collect();
    CHECK(alive == 2);
    heap.collectAll();
    CHECK(alive == 1);
    CHECK(Heap::externalOf(kept.get()).describe() == "a counted thing");
  }
  CHECK(alive == 0);
}

TEST_CASE("roots move, and release what they held") {
  Heap heap(tiny);
  CHECK(Root().get() == Value());
  std::vector<Root> roots;
  for (std::size_t index = 0; index < 50000; ++index) {
    roots.emplace_back(heap, heap.makeRecord({integer(index)}));
    if (heap.wantsCollection()) {
      heap.collect();
    }
  }
  roots.erase(roots.begin(), roots.end() - 1);
  heap.collectAll();
  CHECK(roots[0].get().field(0) == integer(49999));
  CHECK(heap.statistics().liveBytes < 1000);
}

TEST_CASE("the nursery grows while much survives, and shrinks again") {
  Heap heap;
  const auto size = [&] {
    return reinterpret_cast<Word>(heap.nursery().limit) - heap.nursery().base;
  };
  const Word first = size();
  makeList(heap, 200000, true);
  heap.collect();
  CHECK(size() > first);
  for (int collections = 0; collections < 100; ++collections) {
    while (!heap.wantsCollection()) {
      heap.allocate(Header::sequence(Kind::Raw64, 1000));
    }
    heap.collect();
  }
  CHECK(size() == first);
}

TEST_CASE("the gaps between survivors are used again, by objects of every size") {
  Heap heap(tiny);
  constexpr std::size_t slots = 4000;
  const Root table(heap, makeArray(heap, slots));
  std::vector<std::string> model(slots);
  std::set<Word> pages;
  std::mt19937 random(2);
  std::size_t allocated = 0;
  for (std::size_t step = 0; step < 200000; ++step) {
    const std::size_t index = random() % slots;
    model[index].assign(random() % (std::size_t{8} << random() % 12), static_cast<char>(step));
    heap.store(table.get(), index, heap.makeString(model[index]));
    allocated += model[index].size();
    if (heap.wantsCollection()) {
      heap.collect();
      pages.insert(table.get().field(index).bits() >> 16U);
    }
  }
  heap.collectAll();
  std::size_t wrong = 0;
  for (std::size_t index = 0; index < slots; ++index) {
    wrong += table.get().field(index).text() == model[index] ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(allocated > 30 * heap.statistics().liveBytes);
  CHECK((pages.size() << 16U) < 3 * heap.statistics().liveBytes);
}

TEST_CASE("objects that are born old lie end to end") {
  Heap heap;
  const Value first = heap.allocateOld(Header::fixed(Kind::Record, 2, 0));
  const Value second = heap.allocateOld(Header::sequence(Kind::Bytes, 0));
  CHECK(second.object() == first.object() + 3);
  CHECK(heap.allocateOld(Header::ref(false)).object() == second.object() + 1);
}

TEST_CASE("large objects take the places of dead ones") {
  Heap heap;
  std::set<Word> places;
  for (int count = 0; count < 100; ++count) {
    const Root array(heap, heap.allocate(Header::sequence(Kind::Bytes, 16 << 20)));
    places.insert(array.get().bits());
    heap.collect();
  }
  CHECK(places.size() <= 6);
}

TEST_CASE("a heap near its limit says so, and refuses what could never fit") {
  Heap heap({.limitBytes = 8 << 20});
  CHECK_THROWS_AS(heap.allocate(Header::sequence(Kind::Bytes, 8 << 20)), OutOfMemory);
  CHECK(heap.hasRoomFor(6 << 20));
  Root list = makeList(heap, 160000, true);
  heap.collectAll();
  CHECK(heap.isOverfull());
  CHECK(!heap.hasRoomFor(0));
  list = Root();
  heap.collectAll();
  CHECK(!heap.isOverfull());
}

TEST_CASE("passing twice the limit ends the OS process with a message") {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  const pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    Heap heap({.limitBytes = 4 << 20});
    makeList(heap, 1000000, true);
    _exit(0);
  }
  close(ends[1]);
  std::string message(200, '\0');
  CHECK(read(ends[0], message.data(), message.size()) > 0);
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WEXITSTATUS(status) == 1);
  CHECK_THAT(message, Catch::StartsWith("paraml: out of memory"));
}
