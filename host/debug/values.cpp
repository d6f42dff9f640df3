#include "host/debug/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/debug/known_types.hpp"
#include "host/debug/literals.hpp"
#include "host/value_printer.hpp"
#include "lang/front/state.hpp"
#include "lang/front/types/type_printer.hpp"

namespace paraml::host::debug {
namespace {

using front::Builtin;
using front::Type;

constexpr std::size_t mostListItems = 1000;
constexpr std::size_t mostParts = 1000;
constexpr std::size_t mostGlobals = 500;

}  // namespace

Values::Values(Target& target)
    : target_(target), context_(target.frontend().state().context), heaps_(target) {}

Values::Entry& Values::at(ValueId id) {
  if (id >= entries_.size()) {
    throw Refusal("the program has moved on since that value was shown");
  }
  return entries_[id];
}

Type* Values::opened(Type* type) {
  type = front::resolve(type);
  while (type->kind == Type::Kind::Constructed && type->name->stamp != 0 &&
         type->name->realisation && type->name->constructors.empty()) {
    type = front::resolve(context_.types.apply(*type->name->realisation, type->parts));
  }
  return type;
}

// Variables

std::vector<Values::Entry> Values::localEntries(ProcessAddress process, std::size_t frame) {
  const front::Marks& table = target_.table();
  const auto [mark, values] = target_.ask(process.node, protocol::Locals{process.id, frame});
  const auto& [variables, parameters] = table.scopes.at(table.marks.at(mark).scope);
  std::map<core::RepTerm, code::Rep> instance;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    instance[parameters[index]] = values.at(variables.size() + index).rep;
  }
  KnownTypes types(context_, table, std::move(instance));
  std::vector<Entry> entries;
  for (std::size_t index = 0; index < variables.size(); ++index) {
    const front::Marks::Variable& variable = table.variables.at(variables[index]);
    const std::optional<gc::Word> bits = values.at(index).bits;
    entries.push_back({variable.name,
                       process.node,
                       {bits.value_or(0), types.settle(variable.type)},
                       bits.has_value()});
  }
  return entries;
}

std::vector<Values::Entry> Values::globalEntries() {
  const cellrt::NodeId host = target_.host().self();
  const std::vector<protocol::Held> values = target_.ask(host, protocol::Globals());
  std::vector<Entry> entries;
  std::set<std::string_view> names;
  for (std::size_t index = values.size(); index-- > 0 && entries.size() < mostGlobals;) {
    const auto& variable = target_.table().variables.at(target_.table().globals.at(index));
    if (const std::optional<gc::Word> bits = values[index].bits;
        bits && names.insert(variable.name).second) {
      entries.push_back({variable.name, host, {*bits, variable.type}});
    }
  }
  return entries;
}

std::vector<Variable> Values::variables(ProcessAddress process, std::size_t frame) {
  return show(localEntries(process, frame));
}

std::vector<Variable> Values::globals() {
  return show(globalEntries());
}

/// Beside plural variables goes the activity of their machine.
std::vector<Variable> Values::show(std::vector<Entry> entries) {
  std::vector<Variable> shown;
  std::optional<Entry> activity;
  for (Entry& entry : entries) {
    if (!activity && entry.isKnown) {
      if (std::shared_ptr<Grid> grid = activityOf(target_, heaps_, entry.node, entry.value)) {
        activity = {.name = "ACTIF",
                    .node = entry.node,
                    .value = {0, grid->type},
                    .isKnown = false,
                    .grid = grid};
      }
    }
    shown.push_back(show(std::move(entry)));
  }
  if (activity) {
    shown.push_back(show(*std::move(activity)));
    shown.back().type = "activity";
  }
  return shown;
}

Variable Values::show(Entry entry) {
  Variable shown{.id = static_cast<ValueId>(entries_.size()),
                 .name = entry.name,
                 .type = front::TypePrinter(context_.builtins).print(entry.value.type),
                 .text = "-"};
  if (entry.isKnown) {
    entry.grid = Grid::of(target_, heaps_, entry.node, entry.value);
    shown.text =
        describeValue(target_.frontend(), heaps_[entry.node], entry.value.bits, entry.value.type);
    shown.parts = countParts(entry);
    shown.settable = targetOf(entry).has_value();
  }
  const Type* element = entry.grid ? entry.grid->type : opened(entry.value.type);
  shown.element = elementKindOf(builtinOf(element)).value_or(shown.element);
  if (entry.grid) {
    shown.shape = entry.grid->shape;
    if (shown.text == "-") {
      shown.text = fmt::format("<{}>", fmt::join(shown.shape, " × "));
    }
  }
  entries_.push_back(std::move(entry));
  return shown;
}

std::string Values::exceptionText(cellrt::NodeId node, gc::Word exception) {
  return describeValue(target_.frontend(), heaps_[node], exception,
                       context_.builtins.type(Builtin::Exn));
}

// Parts

std::vector<Values::Entry> Values::fewPartsOf(const Entry& entry) {
  FarObjects& heap = heaps_[entry.node];
  Type* type = opened(entry.value.type);
  const Datum value{entry.value.bits, type};
  std::vector<Entry> parts;
  const auto addAll = [&](const std::vector<Datum>& items) {
    for (const Datum& item : items) {
      parts.push_back({std::to_string(parts.size()), entry.node, item});
    }
  };
  if (type->kind == Type::Kind::Record) {
    const auto fields = heap.fieldsOf(value.bits, type->parts).value_or(std::vector<gc::Word>());
    for (std::size_t index = 0; index < fields.size(); ++index) {
      parts.push_back(
          {front::textOf(type->labels()[index]), entry.node, {fields[index], type->parts[index]}});
    }
  } else if (builtinOf(type) == Builtin::List) {
    addAll(heap.itemsOf(value, mostListItems));
  } else if (type->kind == Type::Kind::Constructed && !type->name->constructors.empty()) {
    const auto [name, argument, its] = heap.constructionOf(value.bits, type, context_.types);
    if (its != nullptr) {
      parts.push_back({builtinOf(type) == Builtin::Ref ? "!" : front::textOf(name),
                       entry.node,
                       {argument, its}});
    }
  } else if (const std::vector<Datum> arrays = distributedArraysOf(heap, value);
             arrays.size() > 1) {
    addAll(arrays);
  }
  return parts;
}

std::uint64_t Values::countParts(const Entry& entry) {
  return elementType(opened(entry.value.type), context_.builtins) != nullptr
             ? heaps_[entry.node].header(entry.value.bits).length()
             : fewPartsOf(entry).size();
}

std::vector<Values::Entry> Values::partsOf(const Entry& entry, std::uint64_t first,
                                           std::size_t most) {
  const std::uint64_t count = entry.isKnown ? countParts(entry) : 0;
  const std::uint64_t end = first < count ? first + std::min({count - first, most, mostParts}) : 0;
  Type* element = elementType(opened(entry.value.type), context_.builtins);
  const std::vector<Entry> few =
      element == nullptr && end > 0 ? fewPartsOf(entry) : std::vector<Entry>();
  FarObjects& heap = heaps_[entry.node];
  std::vector<Entry> parts;
  for (std::uint64_t index = first; index < end; ++index) {
    if (element == nullptr) {
      parts.push_back(few[index]);
      continue;
    }
    parts.push_back({.name = std::to_string(index),
                     .node = entry.node,
                     .value = {heap.element(entry.value.bits, index), element},
                     .slot = Slot::in(heap, entry.value.bits, index)});
  }
  return parts;
}

std::vector<Variable> Values::parts(ValueId id, std::uint64_t first, std::size_t most) {
  std::vector<Variable> shown;
  for (Entry& part : partsOf(at(id), first, most)) {
    shown.push_back(show(std::move(part)));
  }
  return shown;
}

// Changes

std::optional<std::pair<Slot, Type*>> Values::targetOf(const Entry& entry) {
  Type* type = opened(entry.value.type);
  std::optional<Slot> slot = entry.slot;
  if (builtinOf(type) == Builtin::Ref) {
    slot = {.node = entry.node, .object = entry.value.bits, .isMutable = true};
    type = opened(type->parts[0]);
  }
  return entry.isKnown && slot && slot->isMutable && hasLiterals(type)
             ? std::optional(std::pair(*slot, type))
             : std::nullopt;
}

void Values::set(ValueId id, const std::string& literal) {
  Entry& entry = at(id);
  const std::optional<std::pair<Slot, Type*>> found = targetOf(entry);
  if (!found) {
    throw Refusal("only a ref or an element of an array can be set, and only to a constant");
  }
  const auto& [slot, type] = *found;
  protocol::Write write{slot.object, slot.width, slot.index};
  readLiteral(literal, type, context_, write);
  write.bits = slot.store(write.bits);
  target_.ask(slot.node, std::move(write));
  heaps_.forget();
}

// Pictures

std::vector<double> Values::sample(ValueId id, const std::vector<Range>& ranges) {
  const Entry& entry = at(id);
  if (entry.grid) {
    return entry.grid->sample(ranges);
  }
  const Builtin type = builtinOf(opened(entry.value.type));
  if (!ranges.empty() || !entry.isKnown || !elementKindOf(type)) {
    throw Refusal(fmt::format("{} is not a number or a bool, nor an array of them", entry.name));
  }
  return {numberOf(entry.value.bits, type)};
}

Variable Values::element(ValueId id, const std::vector<std::uint64_t>& index) {
  const Entry& entry = at(id);
  const auto found = entry.grid ? entry.grid->element(index) : std::nullopt;
  if (!found) {
    throw Refusal("there is no such element");
  }
  return show({.name = fmt::format("{}[{}]", entry.name, fmt::join(index, ", ")),
               .node = entry.node,
               .value = {found->second, entry.grid->type},
               .slot = found->first});
}

}  // namespace paraml::host::debug
