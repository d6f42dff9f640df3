// All the machine code of one engine, and the tables that go with it.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "interp/code_store.hpp"
#include "interp/native/code_space.hpp"
#include "interp/native/frame_table.hpp"
#include "interp/native/stubs.hpp"

namespace paraml::interp::native {

class Program {
 public:
  explicit Program(gc::Nursery& nursery);

  /// Sets the function's entry, and turns the known calls that wait for it into direct ones.
  void compile(Descriptor& descriptor);

  /// Has every function compiled anew, with a check before each store. The old code stays.
  void checkStores(const CodeStore& code);
  bool checksStores() const { return checksStores_; }

  const Stubs& stubs() const { return stubs_; }
  FrameTable& frames() { return frames_; }

  /// A number, never 0, by which code can name a position in one store.
  std::uint32_t addOrigin(CodePosition position);
  CodePosition origin(std::uint32_t number) const { return origins_[number - 1]; }

 private:
  CodeSpace space_;
  FrameTable frames_;
  Stubs stubs_;
  std::vector<CodePosition> origins_;
  std::unordered_map<const Descriptor*, std::vector<CodeAddress>> waitingCalls_;
  bool checksStores_ = false;
};

}  // namespace paraml::interp::native
