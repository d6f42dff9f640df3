#include "interp/portable/translator.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "interp/inspector.hpp"
#include "interp/liveness.hpp"
#include "interp/operations.hpp"
#include "interp/portable/handlers.hpp"
#include "interp/portable/slots.hpp"
#include "lang/code/marks.hpp"

namespace paraml::interp::portable {

namespace {

using code::BlockIndex;
using code::Instruction;
using code::Op;
using code::Operand;
using code::Rep;

/// An operand of a step.
struct Source {
  bool isConstant;
  Word bits;

  static Source inSlot(Slot slot) { return {false, static_cast<Word>(slot)}; }
  bool operator==(const Source&) const = default;
};

using Sources = std::vector<Source>;

Shape shapeOf(const Sources& sources) {
  Shape shape{sources.size()};
  for (std::size_t index = 0; index < std::min<std::size_t>(sources.size(), 32); ++index) {
    shape.constants |= sources[index].isConstant ? 1U << index : 0U;
  }
  return shape;
}

/// Writes steps.
class Writer {
 public:
  explicit Writer(std::deque<Site>& sites) : sites_(sites) {}

  std::size_t here() const { return words_.size(); }

  template <typename T>
  void word(T value) {
    words_.push_back(std::bit_cast<Word>(value));
  }

  void site(Site site) { word(&sites_.emplace_back(std::move(site))); }

  void step(Handler handler, const Sources& sources = {}, std::int32_t a = 0, std::int32_t b = 0) {
    word(handler);
    word(std::array{a, b});
    const bool isCommon = shapeOf(sources).isCommon();
    if (!isCommon) {
      word(Word{sources.size()});
    }
    for (const Source& source : sources) {
      if (!isCommon) {
        word(Word{source.isConstant});
      }
      word(source.bits);
    }
  }

  void list(ListStep kind, const Sources& sources, std::int32_t a = 0, std::int32_t b = 0) {
    step(listHandler(kind, shapeOf(sources)), sources, a, b);
  }

  /// Writes the distance from `step` to `target` in the word at `place`, or in `a` if that is
  /// the step's second word.
  void link(std::size_t step, std::size_t place, std::size_t target) {
    const auto distance = static_cast<std::int64_t>(target - step);
    if (place == step + 1) {
      auto fields = std::bit_cast<std::array<std::int32_t, 2>>(words_[place]);
      fields[0] = static_cast<std::int32_t>(distance);
      words_[place] = std::bit_cast<Word>(fields);
    } else {
      words_[place] = static_cast<Word>(distance);
    }
  }

  std::vector<Word> finish() {
    words_.shrink_to_fit();
    return std::move(words_);
  }

 private:
  std::deque<Site>& sites_;
  std::vector<Word> words_;
};

/// Whether a collection may come between the instruction and the next.
bool isSafePoint(Op op) {
  return op == Op::NewRef || op == Op::NewArray || op == Op::NewBytes || op == Op::Record ||
         op == Op::Closure || op == Op::Primitive || op == Op::Call || op == Op::CallClosure ||
         op == Op::Fuel;
}

class Translator {
 public:
  /// With `notes`, it heeds the debugger's marks.
  Translator(const Descriptor& descriptor, std::deque<Site>& sites, std::deque<Note>* notes)
      : unit_(*descriptor.unit),
        notes_(notes),
        noted_(notes != nullptr ? NotedFunction::of(descriptor) : std::nullopt),
        function_(noted_ ? noted_->function() : *descriptor.function),
        liveness_(function_),
        slots_(assignSlots(function_, liveness_)),
        out_(sites),
        starts_(function_.blocks.size()) {}

  std::vector<Word> translate() {
    for (const code::Register reg : liveness_.liveIn(0)) {
      if (reg >= function_.parameters) {
        throw BadUnit("malformed code: " + function_.name + " reads a register before setting it");
      }
    }
    std::vector<BlockIndex> order;
    for (BlockIndex block = 0; block < function_.blocks.size(); ++block) {
      if (liveness_.isReachable(block)) {
        order.push_back(block);
      }
    }
    layOutFrame(order);
    for (std::size_t index = 0; index < order.size(); ++index) {
      following_ = index + 1 < order.size() ? order[index + 1] : 0;
      emitBlock(order[index]);
    }
    for (const Link& link : links_) {
      out_.link(link.step, link.place, starts_[link.target]);
    }
    return out_.finish();
  }

  /// Where the steps of its statements are.
  const std::vector<std::size_t>& statements() const { return statements_; }

 private:
  struct Link {
    std::size_t step;
    std::size_t place;
    BlockIndex target;
  };

  void layOutFrame(std::span<const BlockIndex> blocks) {
    std::size_t words = 1 + slots_.count;
    std::size_t widest = 0;
    for (const BlockIndex block : blocks) {
      for (const Instruction& instruction : function_.blocks[block].instructions) {
        const Op op = instruction.op;
        words += op == Op::PushHandler ? 2 : 0;
        if (op == Op::Call || op == Op::CallClosure || op == Op::TailCall ||
            op == Op::TailCallClosure || op == Op::Return) {
          widest = std::max({widest, instruction.operands.size(), instruction.results.size()});
        }
      }
    }
    frameSize_ = static_cast<std::int32_t>(words);
    nextHandlerSlot_ = slotAt(slots_.count);
    out_.word(Entry{static_cast<std::int64_t>(words + widest)});
  }

  template <typename Registers>
  std::vector<Slot> valueSlots(const Registers& live, std::span<const code::Register> unset) const {
    std::vector<Slot> slots;
    for (const code::Register reg : live) {
      if (function_.registers[reg] == Rep::Word && std::ranges::find(unset, reg) == unset.end()) {
        slots.push_back(slots_.ofRegister[reg]);
      }
    }
    return slots;
  }

  void emitBlock(BlockIndex block) {
    const std::vector<Instruction>& instructions = function_.blocks[block].instructions;
    std::vector<std::vector<Slot>> live(instructions.size());
    std::vector<const Note*> notes(instructions.size());
    liveness_.walkBack(block, [&](std::size_t index, const RegisterSet& liveAfter) {
      const Instruction& instruction = instructions[index];
      if (auto note = noted_ ? noted_->noteAt(function_.blocks[block], index, liveAfter, slots_)
                             : std::nullopt) {
        notes[index] = &notes_->emplace_back(*std::move(note));
      }
      if (isSafePoint(instruction.op)) {
        // A caller waits with its results unset; elsewhere a collection follows the result.
        const bool isCall = instruction.op == Op::Call || instruction.op == Op::CallClosure;
        live[index] = valueSlots(
            liveAfter, isCall ? std::span(instruction.results) : std::span<const code::Register>());
      }
    });
    if (liveness_.pushOf(block) != nullptr) {
      out_.site({valueSlots(liveness_.liveIn(block), {}), frameSize_, {}});
    }
    starts_[block] = out_.here();
    for (std::size_t index = 0; index < instructions.size(); ++index) {
      const Instruction& instruction = instructions[index];
      emit(instruction, {std::move(live[index]),
                         frameSize_,
                         {&unit_, instruction.position},
                         noted_.has_value(),
                         notes[index]});
    }
  }

  Sources sourcesOf(std::span<const Operand> operands) const {
    Sources sources;
    for (const Operand& operand : operands) {
      sources.push_back(operand.kind == Operand::Kind::Register
                            ? Source::inSlot(slots_.ofRegister[operand.value])
                            : Source{true, unit_.constant(operand)});
    }
    return sources;
  }

  Slot resultOf(const Instruction& instruction) const {
    return instruction.results.empty() ? 0 : slots_.ofRegister[instruction.results[0]];
  }

  /// The representation that picks among the variants of an operation.
  Rep variantOf(const Instruction& instruction) const {
    const Op op = instruction.op;
    const bool byResult = op == Op::IntToReal || op == Op::BitsToReal || op == Op::Load;
    return byResult ? function_.registers[instruction.results[0]] : instruction.operands.back().rep;
  }

  /// The step that is written next goes to `target`.
  void linkNextStep(BlockIndex target) { links_.push_back({out_.here(), out_.here() + 1, target}); }

  void emit(const Instruction& instruction, Site site) {
    const Sources sources = sourcesOf(instruction.operands);
    switch (instruction.op) {
      case Op::NewRef:
      case Op::Record:
      case Op::Closure:
        out_.list(ListStep::Allocate, sources, resultOf(instruction));
        out_.word(headerOf(instruction));
        out_.site(std::move(site));
        break;
      case Op::Primitive:
        if (NotedFunction::isMark(instruction)) {
          emitMark(std::move(site));
          break;
        }
        out_.list(ListStep::Primitive, sources, resultOf(instruction));
        out_.word(unit_.primitives[instruction.number]);
        out_.site(std::move(site));
        break;
      case Op::Call:
      case Op::CallClosure:
      case Op::TailCall:
      case Op::TailCallClosure:
        emitCall(instruction, sources, std::move(site));
        break;
      case Op::Return:
        out_.list(ListStep::Return, sources);
        break;
      case Op::Fuel:
        if (const Instruction& next = (&instruction)[1];
            next.op == Op::Jump && instruction.number <= INT32_MAX && instruction.number != 0) {
          emitJump(next.targets[0], sourcesOf(next.operands), next.results, instruction.number);
        }
        out_.step(plainHandler(PlainStep::Fuel));
        out_.word(Word{instruction.number});
        out_.site(std::move(site));
        break;
      case Op::PushHandler:
        linkNextStep(instruction.targets[0]);
        out_.step(plainHandler(PlainStep::PushHandler), {Source::inSlot(resultOf(instruction))}, 0,
                  nextHandlerSlot_);
        nextHandlerSlot_ -= 2;
        break;
      case Op::PopHandler:
        out_.step(plainHandler(PlainStep::PopHandler));
        break;
      case Op::Jump:
        emitJump(instruction.targets[0], sources, instruction.results);
        break;
      case Op::Branch:
        emitBranch(instruction, sources);
        break;
      default:
        emitOperation(instruction, sources, std::move(site));
        break;
    }
  }

  /// Only a statement has a note of its own.
  void emitMark(Site site) {
    if (site.note != nullptr) {
      statements_.push_back(out_.here());
      out_.step(plainHandler(PlainStep::Statement), {}, static_cast<std::int32_t>(site.note->mark));
      out_.word(Word{0});
      out_.site(std::move(site));
    }
  }

  static gc::Header headerOf(const Instruction& instruction) {
    if (instruction.op == Op::NewRef) {
      return gc::Header::ref(instruction.operands[0].rep == Rep::Word);
    }
    const gc::Kind kind = instruction.op == Op::Closure ? gc::Kind::Closure : gc::Kind::Record;
    return headerFor(kind, instruction.operands, instruction.number);
  }

  void emitOperation(const Instruction& instruction, const Sources& sources, Site site) {
    const Op op = instruction.op == Op::GetRef ? Op::Field : instruction.op;
    if (op == Op::Move && sources[0] == Source::inSlot(resultOf(instruction))) {
      return;
    }
    const Rep rep = variantOf(instruction);
    const std::uint32_t field = instruction.op == Op::Field ? instruction.number : 0;
    const std::size_t step = out_.here();
    out_.step(
        operationHandler(op, rep, shapeOf(sources)), sources, resultOf(instruction),
        op == Op::NewArray ? static_cast<std::int32_t>(rep) : static_cast<std::int32_t>(field));
    for (const BlockIndex target : instruction.targets) {
      links_.push_back({step, out_.here(), target});
      out_.word(Word{0});
    }
    if (isSafePoint(op) || op == Op::Raise || code::effectOf(op) == code::Effect::Raises) {
      out_.site(std::move(site));
    }
  }

  void emitCall(const Instruction& instruction, const Sources& sources, Site site) {
    const bool isTail = code::effectOf(instruction.op) == code::Effect::Exits;
    if (site.note != nullptr && (site.note->flags & code::marks::keptTail) != 0) {
      out_.step(plainHandler(PlainStep::Slide), {}, frameSize_);
    }
    if (instruction.op == Op::Call || instruction.op == Op::TailCall) {
      out_.list(isTail ? ListStep::TailCall : ListStep::Call, {sources.begin() + 1, sources.end()});
      out_.word(&Descriptor::of(gc::Value::fromBits(sources[0].bits)));
    } else {
      out_.list(isTail ? ListStep::TailCallClosure : ListStep::CallClosure, sources);
    }
    if (isTail) {
      return;
    }
    const std::size_t count = instruction.results.size();
    out_.word(Linkage{frameSize_, count == 1 ? resultOf(instruction) : -frameSize_});
    out_.site(std::move(site));
    if (count > 1) {
      Sources results;
      for (std::size_t index = 0; index < count; ++index) {
        results.push_back(Source::inSlot(slotAt(index) - frameSize_));
      }
      const std::size_t step = out_.here();
      emitMoves(results, instruction.results);
      out_.link(step, step + 1, out_.here());
    }
  }

  void emitMoves(const Sources& sources, std::span<const code::Register> results,
                 std::uint32_t fuel = 0) {
    out_.list(fuel != 0 ? ListStep::FuelledJump : ListStep::Jump, sources, 0,
              static_cast<std::int32_t>(fuel));
    for (const code::Register reg : results) {
      out_.word(std::int64_t{slots_.ofRegister[reg]});
    }
  }

  /// With `fuel`, a short cut past a Fuel instruction and the Jump after it.
  void emitJump(BlockIndex target, const Sources& sources = {},
                std::span<const code::Register> results = {}, std::uint32_t fuel = 0) {
    Sources moved;
    std::vector<code::Register> assigned;
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (sources[index] != Source::inSlot(slots_.ofRegister[results[index]])) {
        moved.push_back(sources[index]);
        assigned.push_back(results[index]);
      }
    }
    if (moved.empty() && target == following_) {
      return;
    }
    linkNextStep(target);
    emitMoves(moved, assigned, fuel);
  }

  void emitBranch(const Instruction& instruction, const Sources& sources) {
    const bool outcome = instruction.targets[0] != following_;
    linkNextStep(instruction.targets[outcome ? 0 : 1]);
    out_.step(branchHandler(instruction.test, variantOf(instruction), shapeOf(sources), outcome),
              sources);
    emitJump(instruction.targets[outcome ? 1 : 0]);
  }

  const LoadedUnit& unit_;
  std::deque<Note>* notes_;
  std::optional<NotedFunction> noted_;
  const code::Function& function_;
  Liveness liveness_;
  Slots slots_;
  Writer out_;
  std::vector<std::size_t> starts_;
  std::vector<Link> links_;
  std::vector<std::size_t> statements_;
  std::int32_t frameSize_ = 0;
  Slot nextHandlerSlot_ = 0;
  BlockIndex following_ = 0;  ///< The block that is laid out next; 0, which is no target, for none
};

}  // namespace

Routines::Routines(Inspector* inspector) : inspector_(inspector) {
  constexpr std::int32_t frameSize = 3;
  Writer out(sites_);
  out.site({{slotAt(0), slotAt(1)}, frameSize, {}});
  const std::size_t start = out.here();
  out.list(ListStep::CallClosure, {Source::inSlot(slotAt(0)), Source::inSlot(slotAt(1))});
  out.word(Linkage{frameSize, slotAt(0)});
  out.site({{}, frameSize, {}});
  out.step(plainHandler(PlainStep::Finish), {}, slotAt(0));
  start_ = Step::at(&code_.emplace_back(out.finish())[start]);
}

const Entry& Routines::entryOf(Descriptor& function) {
  if (function.entry == &untranslated) {
    Translator translator(function, sites_, inspector_ != nullptr ? &notes_ : nullptr);
    std::vector<Word>& code = code_.emplace_back(translator.translate());
    function.entry = code.data();
    for (const std::size_t statement : translator.statements()) {
      inspector_->statements.add(&code[statement]);
    }
  }
  return *static_cast<const Entry*>(function.entry);
}

const Step* Routines::landingFor(const Step* next) {
  if (next->handler == plainHandler(PlainStep::Landing)) {
    return next;
  }
  const Step*& landing = landings_[next];
  if (landing == nullptr) {
    Site site = Site::before(next);
    Writer out(sites_);
    out.word(Linkage::before(next));
    out.site(site);
    const std::size_t start = out.here();
    out.step(plainHandler(PlainStep::Landing));
    if (site.note->givesValue) {
      site.live.push_back(Linkage::before(next).result);
    }
    out.site(std::move(site));
    out.step(plainHandler(PlainStep::Rejoin));
    out.word(next);
    landing = Step::at(&code_.emplace_back(out.finish())[start]);
  }
  return landing;
}

}  // namespace paraml::interp::portable
