// The Basis's primitives by which a program changes the world outside it, or uses up its input.
#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "host/debug/agent.hpp"
#include "interp/basis/primitives.hpp"

namespace paraml::host::debug {
namespace {

using interp::PrimitiveCall;

struct Change {
  std::string_view primitive;
  std::string_view deed;  ///< The first argument follows, if this ends in a space
};

constexpr std::array changes{Change{"folder_make", "made the folder "},
                             Change{"folder_remove", "removed the folder "},
                             Change{"path_touch", "set the time of "},
                             Change{"path_set_time", "set the time of "},
                             Change{"path_remove", "removed "},
                             Change{"path_rename", "renamed "},
                             Change{"path_temporary", "made a temporary file"},
                             Change{"child_start", "ran "},
                             Change{"child_start_piped", "ran "}};

interp::Primitive original(std::string_view name) {
  interp::PrimitiveTable basis;
  interp::addBasisPrimitives(basis);
  return basis.at(std::string(name));
}

void noteChange(PrimitiveCall& call, std::string_view deed) {
  std::string& first = Agent::of(call).effects.firstChange;
  if (first.empty()) {
    first = fmt::format("{}{}", deed, deed.ends_with(' ') ? call.value(0).text() : "");
  }
}

template <std::size_t Index>
gc::Word change(PrimitiveCall& call) {
  static const interp::Primitive primitive = original(changes[Index].primitive);
  noteChange(call, changes[Index].deed);
  return primitive(call);
}

gc::Word openFile(PrimitiveCall& call) {
  static const interp::Primitive primitive = original("file_open");
  std::error_code error;
  const auto path = std::filesystem::path(call.world->workingFolder()) / call.value(0).text();
  if (call.integer(1) != 0) {
    noteChange(call, "wrote the file ");
  } else if (std::filesystem::is_other(path, error)) {
    noteChange(call, "read from the pipe or device ");
  }
  return primitive(call);
}

gc::Word fillFile(PrimitiveCall& call) {
  static const interp::Primitive primitive = original("file_fill");
  if (call.value(0) == gc::Value::fromInt(0) && call.world->hasStandardInput()) {
    Agent::of(call).effects.readsInput = true;
  }
  return primitive(call);
}

}  // namespace

void watchEffects(interp::PrimitiveTable& table) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    (table.emplace(changes[Index].primitive, change<Index>), ...);
  }(std::make_index_sequence<changes.size()>());
  table.insert({{"file_open", openFile}, {"file_fill", fillFile}});
}

}  // namespace paraml::host::debug
