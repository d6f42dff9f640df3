// The elements of flat buffers (stdlib/kernel/buffer.sml), as the primitives of arrays see them.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "interp/basis/data.hpp"
#include "interp/journal.hpp"
#include "interp/kernel/program.hpp"

namespace paraml::interp::basis::arrays {

using kernel::Kind;

/// A Bool is 0 or 1.
using Bool = std::uint8_t;

/// Calls `visit` with a value of the type that holds the kind.
template <class Visit>
decltype(auto) withKind(Kind kind, Visit visit) {
  switch (kind) {
    case Kind::Bool:
      return visit(Bool{});
    case Kind::Int32:
      return visit(std::int32_t{});
    case Kind::Int:
      return visit(Int{});
    case Kind::Real32:
      return visit(float{});
    default:
      return visit(double{});
  }
}

/// The unsigned integer of the same width.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 1, Bool,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

/// Calls `visit` with an unsigned integer as wide as the kind.
template <class Visit>
decltype(auto) withWidth(Kind kind, Visit visit) {
  return withKind(kind, [&]<class T>(T) { return visit(BitsOf<T>{}); });
}

/// `first ? one : other` with no branch, for a Bool that is as likely one way as the other.
template <class T>
T choose(Bool first, T one, T other) {
  if constexpr (std::is_floating_point_v<T>) {
    using Reals [[gnu::vector_size(16)]] = T;
    using Bits [[gnu::vector_size(16)]] = BitsOf<T>;
    const Bits mask{-BitsOf<T>{first}};
    return Reals((Bits(Reals{one}) & mask) | (Bits(Reals{other}) & ~mask))[0];
  } else {
    return other ^ ((one ^ other) & -T{first});
  }
}

/// An ML int is from -intLimit to intLimit - 1.
constexpr Int intLimit = Int{1} << 62U;

/// How a message names what a kind can hold.
template <class T>
constexpr const char* kindName = std::is_same_v<T, Bool>           ? "a truth value"
                                 : std::is_same_v<T, std::int32_t> ? "a 32-bit integer"
                                 : std::is_same_v<T, Int>          ? "a 63-bit integer"
                                 : std::is_same_v<T, float>        ? "a 32-bit real"
                                                                   : "a real";

/// A place is an ML pair of a buffer and a position.
template <class T>
T* elementsAt(Value place) {
  return reinterpret_cast<T*>(place.field(0).bytes()) + place.field(1).toInt();
}

/// For a primitive that is about to store to any part of the buffer.
inline void beforeFilling(PrimitiveCall& call, Value buffer) {
  beforeStore(*call.world, buffer, 0, buffer.header().length());
}

template <class T>
T loadBytes(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// The bytes of a vector register, as a type.
template <std::size_t Bytes>
using Width = std::integral_constant<std::size_t, Bytes>;

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2"), gnu::flatten]] auto withAvx2(const Work& work) {
  return work(Width<32>());
}

template <class Work>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl"), gnu::flatten]] auto withAvx512(
    const Work& work) {
  return work(Width<64>());
}
#endif

/// Calls `work` with a Width, having compiled it and all that it calls for the widest vectors here.
template <class Work>
auto withVectors(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    return withAvx512(work);
  }
  if (__builtin_cpu_supports("avx2")) {
    return withAvx2(work);
  }
#endif
  return work(Width<16>());
}

}  // namespace paraml::interp::basis::arrays
