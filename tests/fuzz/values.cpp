// For libFuzzer: any bytes are refused as a value, or give one that survives collections and
// travels again unchanged. They are read as a message, and also as a remembered graph.
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "marshal/marshal.hpp"
#include "tests/fuzz/samples.hpp"

namespace paraml::fuzz {
namespace {

using gc::Value;

struct Name final : gc::External {
  std::string describe() const override { return "a name"; }
};

struct AllNames final : marshal::Names {
  bool travels(const gc::External& /*external*/) const override { return true; }
};

class Receiver {
 public:
  std::string sample(Chance& chance) {
    return std::string(
        marshaller_.encode(sampleValue(chance, heap_, unit_, makeNames())).bytes.view());
  }

  /// The bytes may refer to one graph, which is read from the same bytes if `asGraph` is not 0: it
  /// is then the number of objects that the graph claims to have.
  void read(std::string_view bytes, std::size_t asGraph) {
    const auto graph = std::make_shared<marshal::Remembered>();
    graph->bytes = asGraph != 0 ? marshal::Bytes(bytes) : known_;
    graph->objectCount = asGraph != 0 ? asGraph : 1;
    try {
      check(gc::Root(heap_, marshaller_.decode(bytes, makeNames(), {graph})));
    } catch (const marshal::Malformed&) {
      // What was half read must be harmless too.
      heap_.collect();
    }
  }

 private:
  std::vector<Value> makeNames() {
    return {heap_.makeExternal(std::make_unique<Name>()),
            heap_.makeExternal(std::make_unique<Name>())};
  }

  void check(const gc::Root& value) {
    const marshal::Encoded before = marshaller_.encode(value.get());
    const gc::Root copy(heap_, marshaller_.decode(before.bytes.view(), before.names));
    heap_.collectAll();
    if (marshaller_.encode(copy.get()).bytes.view() != before.bytes.view()) {
      std::abort();
    }
  }

  gc::Heap heap_{{.nurseryBytes = 4096}};
  interp::CodeStore code_{{}, nullptr};
  const interp::LoadedUnit& unit_ = code_.load(smallUnit());
  AllNames names_;
  marshal::Marshaller marshaller_{heap_, code_, names_};
  marshal::Bytes known_ = marshaller_.encode(heap_.makeString("remembered")).bytes;
};

Receiver& receiver() {
  static Receiver only;
  return only;
}

}  // namespace

std::string sampleInput(Chance& chance) {
  return static_cast<char>(chance.below(2) * chance.below(8)) + receiver().sample(chance);
}

}  // namespace paraml::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (size > 0) {
    paraml::fuzz::receiver().read({reinterpret_cast<const char*>(bytes) + 1, size - 1}, bytes[0]);
  }
  return 0;
}
