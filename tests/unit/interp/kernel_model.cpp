#include "tests/unit/interp/kernel_model.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>

namespace paraml::interp::kernel::test {
namespace {

using Wide = __int128;

Wide integerOf(Kind kind, Bits bits) {
  return kind == Kind::Int32 ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
}

double realOf(Kind kind, Bits bits) {
  return kind == Kind::Real ? std::bit_cast<double>(bits)
                            : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

Bits ofReal(Kind kind, double x) {
  return kind == Kind::Real ? std::bit_cast<Bits>(x)
                            : std::bit_cast<std::uint32_t>(static_cast<float>(x));
}

Wide exactly(Op op, Kind kind, Wide x, Wide y) {
  const unsigned width = 8 * widthOf(kind);
  const auto count = static_cast<unsigned>(y) % width;
  const bool roundsUp = y != 0 && x % y != 0 && (x < 0) != (y < 0);
  // clang-format off
  switch (op) {
    case Op::Add:        return x + y;
    case Op::Subtract:   return x - y;
    case Op::Multiply:   return x * y;
    case Op::Negate:     return -x;
    case Op::Abs:        return x < 0 ? -x : x;
    case Op::Min:        return std::min(x, y);
    case Op::Max:        return std::max(x, y);
    case Op::Quot:       return y == 0 ? 0 : x / y;
    case Op::Rem:        return y == 0 ? 0 : x % y;
    case Op::Div:        return y == 0 ? 0 : x / y - (roundsUp ? 1 : 0);
    case Op::Mod:        return y == 0 ? 0 : x % y + (roundsUp ? y : 0);
    case Op::And:        return x & y;
    case Op::Or:         return x | y;
    case Op::Xor:        return x ^ y;
    case Op::Not:        return kind == Kind::Bool ? 1 - x : ~x;
    case Op::ShiftLeft:  return x * (Wide{1} << count);
    case Op::ShiftRight: return x >> count;
    default:             return count == 0 ? x : (x & ((Wide{1} << width) - 1)) >> count;
  }
  // clang-format on
}

/// A double has enough bits that rounding twice does not harm a Real32's arithmetic.
double really(Op op, double x, double y) {
  // clang-format off
  switch (op) {
    case Op::Add:      return x + y;
    case Op::Subtract: return x - y;
    case Op::Multiply: return x * y;
    case Op::Negate:   return -x;
    case Op::Abs:      return std::abs(x);
    case Op::Min:      return std::isnan(x) ? y : std::min(x, y);
    case Op::Max:      return std::isnan(x) ? y : std::max(x, y);
    case Op::Divide:   return x / y;
    case Op::Sqrt:     return std::sqrt(x);
    case Op::Exp:      return std::exp(x);
    case Op::Ln:       return std::log(x);
    case Op::Sin:      return std::sin(x);
    case Op::Cos:      return std::cos(x);
    case Op::Tan:      return std::tan(x);
    case Op::Atan:     return std::atan(x);
    case Op::Tanh:     return std::tanh(x);
    case Op::Atan2:    return std::atan2(x, y);
    case Op::Pow:      return std::abs(x) == 1 && !std::isfinite(y) ? NAN : std::pow(x, y);
    case Op::Floor:    return std::floor(x);
    case Op::Ceil:     return std::ceil(x);
    case Op::Trunc:    return std::trunc(x);
    default:           return std::nearbyint(x);
  }
  // clang-format on
}

bool fits(Op conversion, double x) {
  const double limit = conversion == Op::ToInt32 ? 0x1p31 : 0x1p62;
  return std::trunc(x) >= -limit && x < limit;
}

template <class Number>
Bits compareOrConvert(Op op, Number x, Number y) {
  // clang-format off
  switch (op) {
    case Op::Equal:     return x == y;
    case Op::NotEqual:  return x != y;
    case Op::Less:      return x < y;
    case Op::LessEqual: return x <= y;
    case Op::ToBool:    return x != 0;
    case Op::ToReal32:  return ofReal(Kind::Real32, static_cast<float>(x));
    case Op::ToReal:    return ofReal(Kind::Real, static_cast<double>(x));
    default:
      return std::is_integral_v<Number> || fits(op, static_cast<double>(x))
                 ? bitsOf(op == Op::ToInt ? Kind::Int : Kind::Int32, static_cast<std::int64_t>(x))
                 : 0;
  }
  // clang-format on
}

std::vector<Bits> makeAwkward(Kind kind) {
  if (kind == Kind::Bool) {
    return {0, 1};
  }
  std::vector<Bits> values;
  if (isInteger(kind)) {
    for (const Bits n : {0, 1, 2, 3, 7, 10, 31, 33, 64, 1000003}) {
      values.insert(values.end(), {bitsOf(kind, n), bitsOf(kind, -n)});
    }
    for (const unsigned power : {7, 15, 31, 32, 51, 53, 62, 63}) {
      const Bits n = Bits{1} << power;
      for (const Bits near : {n, n - 1, -n, -n - 1, n + 1}) {
        values.push_back(bitsOf(kind, near));
      }
    }
    // Rounded first to a double, this one would give the wrong Real32.
    values.push_back(bitsOf(kind, (Bits{1} << 60U) + (Bits{1} << 36U) + 1));
  } else {
    for (const double x : {0.0, 1.0, 0.5, 1.5, 2.5, 0.1, 4.0, 0x1p31, 0x1p31 - 0.5, 0x1p31 + 0.5,
                           0x1p31 + 1, 0x1p52 + 1, 0x1.234567p61, 0x1p62, 0x1p63, 1e300, 1e-40,
                           5e-324, std::numeric_limits<double>::infinity()}) {
      values.insert(values.end(), {ofReal(kind, x), ofReal(kind, -x)});
    }
    const Bits infinity = ofReal(kind, INFINITY);
    values.insert(values.end(), {ofReal(kind, NAN), ofReal(kind, -NAN) + 5, infinity + 9});
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

class GuardedBuffer {
 public:
  GuardedBuffer(std::size_t bytes, bool guardsStart)
      : size_((bytes + page() - 1) / page() * page() + 2 * page()),
        mapping_(static_cast<std::byte*>(
            mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        start_(guardsStart ? mapping_ + page() : mapping_ + size_ - page() - bytes) {
    mprotect(mapping_ + page(), size_ - 2 * page(), PROT_READ | PROT_WRITE);
  }
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer() { munmap(mapping_, size_); }

  std::byte* start() const { return start_; }

 private:
  static std::size_t page() { return getpagesize(); }

  std::size_t size_;
  std::byte* mapping_;
  std::byte* start_;
};

std::vector<std::int64_t> tagged(std::vector<std::int64_t> numbers) {
  for (std::int64_t& n : numbers) {
    n = 2 * n + 1;
  }
  return numbers;
}

}  // namespace

Bits bitsOf(Kind kind, std::int64_t n) {
  return widthOf(kind) == 8 ? n : static_cast<std::uint32_t>(n);
}

Bits expected(Op op, Kind kind, std::span<const Bits> operands) {
  const Bits x = operands.front();
  const Bits y = operands.back();
  if (op == Op::Select) {
    return x != 0 ? operands[1] : y;
  }
  if (isComparison(op) || isConversion(op)) {
    return isReal(kind)
               ? compareOrConvert(op, realOf(kind, x), realOf(kind, y))
               : compareOrConvert<std::int64_t>(op, integerOf(kind, x), integerOf(kind, y));
  }
  return isReal(kind) ? ofReal(kind, really(op, realOf(kind, x), realOf(kind, y)))
                      : bitsOf(kind, exactly(op, kind, integerOf(kind, x), integerOf(kind, y)));
}

bool raises(Hazard hazard, Op op, Kind kind, std::span<const Bits> operands) {
  if (isReal(kind)) {
    const double x = realOf(kind, operands[0]);
    return (op == Op::ToInt || op == Op::ToInt32) && !fits(op, x) &&
           hazard == (std::isnan(x) ? Hazard::Domain : Hazard::Overflow);
  }
  if (hazard == Hazard::Div) {
    return op >= Op::Quot && op <= Op::Mod && operands[1] == 0;
  }
  if (hazard != Hazard::Overflow || kind != Kind::Int || op > Op::ShiftRightZeros) {
    return false;
  }
  const Wide n = exactly(op, kind, integerOf(kind, operands[0]), integerOf(kind, operands.back()));
  return n < -(Wide{1} << 62U) || n >= Wide{1} << 62U;
}

bool agree(Kind kind, Bits x, Bits y) {
  return x == y || (isReal(kind) && std::isnan(realOf(kind, x)) && std::isnan(realOf(kind, y)));
}

const std::vector<Bits>& awkwardValues(Kind kind) {
  static const std::array values{makeAwkward(kinds[0]), makeAwkward(kinds[1]),
                                 makeAwkward(kinds[2]), makeAwkward(kinds[3]),
                                 makeAwkward(kinds[4])};
  return values[static_cast<int>(kind)];
}

Bits randomValue(Kind kind, Random& random) {
  const std::vector<Bits>& awkward = awkwardValues(kind);
  if (kind == Kind::Bool || random() % 3 == 0) {
    return awkward[random() % awkward.size()];
  }
  const auto n = static_cast<std::int64_t>(random());
  const std::int64_t scaled = n >> (random() % 2 == 0 ? 59 : random() % 64);
  return isReal(kind) ? ofReal(kind, static_cast<double>(scaled) / 3) : bitsOf(kind, scaled);
}

std::vector<Kind> operandKinds(Op op, Kind kind) {
  std::vector<Kind> operands(operandCount(op), kind);
  operands[0] = op == Op::Select ? Kind::Bool : kind;
  return resultOf(op, operands) ? operands : std::vector<Kind>();
}

std::vector<Target> availableTargets() {
  std::vector targets{Target::Portable, Target::Avx2, Target::Avx512};
  std::erase_if(targets, [](Target target) { return !isAvailable(target); });
  return targets;
}

Runner& runnerFor(Target target) {
  static std::map<Target, Runner> runners;
  return runners.try_emplace(target, target).first->second;
}

Outcome run(Target target, const std::string& kernel, const std::vector<std::int64_t>& extents,
            std::vector<Array> arrays, bool guardsStart) {
  std::vector<std::unique_ptr<GuardedBuffer>> buffers;
  std::vector<std::vector<std::int64_t>> strides;
  std::vector<View> views;
  for (const Array& array : arrays) {
    const std::size_t width = widthOf(array.kind);
    const auto bytes = static_cast<std::int64_t>(array.elements.size() * width);
    std::byte* start = array.owner
                           ? views[*array.owner].buffer
                           : buffers.emplace_back(new GuardedBuffer(bytes, guardsStart))->start();
    for (std::size_t index = 0; index < array.elements.size(); ++index) {
      std::memcpy(start + index * width, &array.elements[index], width);
    }
    strides.push_back(tagged(array.strides));
    views.push_back({start, bytes, array.offset, {strides.back().data(), array.strides.size()}});
  }
  Outcome outcome;
  Runner& runner = runnerFor(target);
  const std::vector<std::int64_t> box = tagged(extents);
  std::int64_t next = 0;
  do {
    const std::optional<Piece> piece = runner.select(kernel) == nullptr
                                           ? std::nullopt
                                           : runner.run({box.data(), box.size()}, views, next);
    if (!piece) {
      return {.isRefused = true};
    }
    if (piece->fault) {
      outcome.fault = std::min(outcome.fault.value_or(*piece->fault), *piece->fault);
    }
    outcome.flagged = outcome.flagged || piece->flagged;
    outcome.fuel.push_back(piece->fuel);
    next = piece->next;
  } while (next != 0);
  for (std::size_t view = 0; view < arrays.size(); ++view) {
    const std::size_t width = widthOf(arrays[view].kind);
    for (std::size_t index = 0; index < arrays[view].elements.size(); ++index) {
      std::memcpy(&arrays[view].elements[index], views[view].buffer + index * width, width);
    }
  }
  outcome.arrays = std::move(arrays);
  return outcome;
}

}  // namespace paraml::interp::kernel::test
