// Well-formed inputs for the readers' fuzzers, which mix fresh ones into their mutations, and so
// need no corpus to start from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string>

#include "gc/heap.hpp"
#include "interp/code_store.hpp"

namespace paraml::fuzz {

class Chance {
 public:
  explicit Chance(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  const auto& among(const auto& choices) { return choices[below(std::size(choices))]; }

 private:
  std::mt19937 random_;
};

/// Each fuzzer defines this.
std::string sampleInput(Chance& chance);

/// With a function, a static object and a position.
code::Unit smallUnit();

/// A graph of every kind of object, with sharing and cycles, whose leaves include `others`.
gc::Value sampleValue(Chance& chance, gc::Heap& heap, const interp::LoadedUnit& unit,
                      std::span<const gc::Value> others);

}  // namespace paraml::fuzz
