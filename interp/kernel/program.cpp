#include "interp/kernel/program.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "interp/kernel/operators.hpp"

namespace paraml::interp::kernel {
namespace {

constexpr std::uint32_t formatVersion = 1;
constexpr std::int64_t elementaryFuel = 30;

struct Header {
  std::uint64_t hash;
  std::uint32_t version;
  std::uint32_t count;
};

template <class T>
std::string_view bytesOf(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

bool givesValue(Op op) {
  return op <= Op::Gather || op == Op::Carried || op == Op::Result;
}

/// Follows the instructions in order, and fills in the rest of the program.
class Validator {
 public:
  explicit Validator(Program& program) : program_(program) {}

  bool run() {
    for (; here_ < program_.instructions.size(); ++here_) {
      Instruction& instruction = program_.instructions[here_];
      if (instruction.op > Op::Result || instruction.kind > Kind::Real ||
          !operandsAreVisible(instruction) || !isTyped(instruction) || !isInPlace(instruction)) {
        return false;
      }
      record(instruction);
    }
    return part_ == Part::Ahead || part_ >= Part::After;
  }

 private:
  enum class Part : std::uint8_t { Ahead, Carried, Turn, Next, After, Stores };

  const Instruction& operand(const Instruction& instruction, unsigned index) const {
    return program_.instructions[instruction.operands[index]];
  }

  bool operandsAreVisible(const Instruction& instruction) const {
    return std::ranges::all_of(instruction.used(), [&](ValueId id) {
      if (id >= here_ || !givesValue(program_.instructions[id].op)) {
        return false;
      }
      const bool isOfLoop = part_ != Part::Ahead && id >= program_.firstCarried &&
                            (part_ < Part::After || id < program_.end);
      return !isOfLoop || part_ == Part::Turn || part_ == Part::Next ||
             instruction.op == Op::Result;
    });
  }

  bool isTyped(const Instruction& instruction) const {
    const Kind kind = instruction.kind;
    std::array<Kind, 3> kinds{};
    const unsigned count = operandCount(instruction.op);
    for (unsigned index = 0; index < count; ++index) {
      kinds[index] = operand(instruction, index).kind;
    }
    switch (instruction.op) {
      case Op::Constant:
      case Op::Load:
      case Op::Loop:
      case Op::End:
        return true;
      case Op::Ramp:
        return kind == Kind::Int;
      case Op::Gather:
        return kinds[0] == Kind::Int;
      case Op::Check:
      case Op::Flag:
        return kinds[0] == Kind::Bool;
      case Op::Store:
      case Op::Carried:
        return kinds[0] == kind;
      case Op::Next:
      case Op::Result:
        return operand(instruction, 0).op == Op::Carried && kinds[0] == kind &&
               kinds[count - 1] == kind;
      default:
        return resultOf(instruction.op, {kinds.data(), count}) == kind &&
               blockFunction(instruction.op, kinds[count - 1]) != nullptr;
    }
  }

  bool move(Part first, Part last, Part to) {
    const bool isAllowed = part_ >= first && part_ <= last;
    part_ = to;
    return isAllowed;
  }

  bool isInPlace(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::Carried:
        if (part_ == Part::Ahead) {
          program_.firstCarried = here_;
          return instruction.kind == Kind::Bool && move(part_, part_, Part::Carried);
        }
        return part_ == Part::Carried;
      case Op::Loop:
        program_.loop = here_;
        return move(Part::Carried, Part::Carried, Part::Turn);
      case Op::Next:
        return move(Part::Turn, Part::Next, Part::Next);
      case Op::End:
        program_.end = here_;
        return move(Part::Next, Part::Next, Part::After);
      case Op::Result:
        return part_ == Part::After;
      case Op::Store:
        return part_ == Part::Ahead ? move(part_, part_, Part::Stores)
                                    : move(Part::After, Part::Stores, Part::Stores);
      case Op::Constant:
      case Op::Load:
      case Op::Ramp:
        return part_ == Part::Ahead || part_ == Part::After;
      default:
        return part_ == Part::Ahead || part_ == Part::Turn || part_ == Part::After;
    }
  }

  void record(Instruction& instruction) {
    const Op op = instruction.op;
    const std::size_t items = std::size_t{instruction.item} + 1;
    if (usesView(op)) {
      const unsigned width = op == Op::Ramp ? 0 : std::countr_zero(widthOf(instruction.kind));
      program_.viewCount = std::max(program_.viewCount, items);
      program_.accesses.push_back({op, width, instruction.item});
      instruction.item = program_.accesses.size() - 1;
    } else if (op == Op::Constant || op == Op::Check || op == Op::Loop) {
      program_.constantCount = std::max(program_.constantCount, items);
    }
    if (op != Op::Constant && op <= Op::Loop && op != Op::Carried) {
      (part_ == Part::Turn ? program_.fuelPerTurn : program_.fuelPerPoint) +=
          isElementary(op) ? elementaryFuel : 1;
    }
  }

  Program& program_;
  ValueId here_ = 0;
  Part part_ = Part::Ahead;
};

}  // namespace

std::optional<Kind> resultOf(Op op, std::span<const Kind> operands) {
  if (!isOperator(op) || operands.size() != operandCount(op)) {
    return std::nullopt;
  }
  const Kind kind = operands.back();
  const bool agree =
      op == Op::Select ? operands[0] == Kind::Bool && operands[1] == kind : operands[0] == kind;
  if (!agree || !takes(op, kind)) {
    return std::nullopt;
  }
  if (isConversion(op)) {
    return static_cast<Kind>(static_cast<int>(op) - static_cast<int>(Op::ToBool));
  }
  return isComparison(op) ? Kind::Bool : kind;
}

std::int64_t Encoded::constant(std::size_t index) const {
  std::int64_t value = 0;
  std::memcpy(&value, constants.data() + index * sizeof value, sizeof value);
  return value;
}

std::string encode(std::span<const Instruction> instructions,
                   std::span<const std::uint64_t> constants) {
  static_assert(std::has_unique_object_representations_v<Instruction>);
  const Header header{std::hash<std::string_view>()(bytesOf(instructions)), formatVersion,
                      static_cast<std::uint32_t>(instructions.size())};
  std::string kernel(bytesOf(std::span(&header, 1)));
  kernel += bytesOf(instructions);
  kernel += bytesOf(constants);
  return kernel;
}

std::optional<Encoded> split(std::string_view kernel) {
  Header header{};
  if (kernel.size() < sizeof header) {
    return std::nullopt;
  }
  std::memcpy(&header, kernel.data(), sizeof header);
  const std::size_t size = sizeof header + header.count * sizeof(Instruction);
  if (header.version != formatVersion || size > kernel.size()) {
    return std::nullopt;
  }
  return Encoded{header.hash, kernel.substr(0, size), kernel.substr(size)};
}

std::optional<Program> decode(std::string_view code) {
  Program program;
  code.remove_prefix(sizeof(Header));
  program.instructions.resize(code.size() / sizeof(Instruction));
  std::ranges::copy(code, reinterpret_cast<char*>(program.instructions.data()));
  if (!Validator(program).run()) {
    return std::nullopt;
  }
  return program;
}

}  // namespace paraml::interp::kernel
