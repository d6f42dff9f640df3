// Structures are flattened, and keep no record of their signature. So a structure is documented by
// the largest of the library's signatures whose every name it has. That also serves the results of
// the library's functors, and a user's aliases.
#include "lang/front/inquiry/documentation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lang/front/inquiry/names.hpp"
#include "lang/front/inquiry/signature_text.hpp"
#include "lang/front/state.hpp"
#include "lang/front/syntax/scanner.hpp"
#include "lang/front/types/entry_printer.hpp"
#include "lang/front/types/type_printer.hpp"

namespace paraml::front {
namespace {

class Documenter {
 public:
  Documenter(Frontend::State& state, std::string_view library)
      : context_(state.context), libraryTop_(*state.context.library), library_(library) {}

  /// `entry` is one of those of `structure`, and is written as `name`.
  std::string document(const Environment& structure, const Entry& entry, std::string_view name) {
    if (entry.as<const Signature>() != nullptr && isLibrarys(entry)) {
      return signatureText(library_, name);
    }
    if (entry.as<const Functor>() != nullptr && isLibrarys(entry)) {
      const std::string result = signatureText(library_, resultSignature(library_, name));
      return heading(entry, name) + (result.empty() ? "" : "\nIts result has:\n\n" + result);
    }
    if (const auto* inner = entry.as<const Environment>()) {
      if (const Entry* signature = signatureOf(*inner); signature != nullptr) {
        const bool exact = sizeOf(*signature) == inner->entries().size();
        return fmt::format("{}\n{}",
                           exact ? fmt::format("structure {} : {}\n", name, signature->name->text)
                                 : heading(entry, name),
                           signatureText(library_, signature->name->text));
      }
    }
    const Environment* home = &structure == &context_.top ? homeOf(entry) : &structure;
    const Entry* signature = home != nullptr ? signatureOf(*home) : nullptr;
    if (signature == nullptr) {
      return heading(entry, name);
    }
    return heading(entry, name) + commentOn(signatureText(library_, signature->name->text),
                                            keywordsOf(entry), entry.name->text);
  }

 private:
  static std::size_t sizeOf(const Entry& signature) {
    return signature.as<const Signature>()->body->entries().size();
  }

  static std::string_view keywordsOf(const Entry& entry) {
    const auto* value = entry.as<const Value>();
    if (value == nullptr) {
      return "type|structure";
    }
    return value->status == Value::Status::Constructor ? R"(=|\||\n )" : "val|exception|and";
  }

  bool isLibrarys(const Entry& entry) const {
    const Entry* original = libraryTop_.find(entry);
    return original != nullptr && original->meaning == entry.meaning;
  }

  std::string heading(const Entry& entry, std::string_view name) {
    const auto* value = entry.as<const Value>();
    if (value != nullptr && value->status == Value::Status::Constructor) {
      return fmt::format("constructor {} : {}\n", name,
                         TypePrinter(context_.builtins).print(value->scheme.body));
    }
    return describe(context_, {context_.symbols.intern(name), entry.meaning}, "");
  }

  const Entry* signatureOf(const Environment& structure) const {
    const auto has = [&](const Entry& entry) { return structure.find(entry) != nullptr; };
    const Entry* best = nullptr;
    for (const Entry& entry : libraryTop_.entries()) {
      const auto* signature = entry.as<const Signature>();
      if (signature != nullptr && std::ranges::all_of(signature->body->entries(), has) &&
          (best == nullptr || sizeOf(entry) > sizeOf(*best))) {
        best = &entry;
      }
    }
    return best;
  }

  /// Null for a module.
  static const Scheme* schemeOf(const Entry& entry) {
    if (const auto* value = entry.as<const Value>()) {
      return &value->scheme;
    }
    const auto* type = entry.as<const TypeStructure>();
    return type != nullptr ? &type->function : nullptr;
  }

  /// For one of the library's top-level names, the first structure that has it with the same type.
  /// For a name that `open` has brought there, the structure that it came from.
  const Environment* homeOf(const Entry& entry) {
    if (schemeOf(entry) == nullptr) {
      return nullptr;
    }
    const auto isSame = [&](const Entry& member) {
      return isLibrarys(entry) ? context_.types.equal(*schemeOf(entry), *schemeOf(member))
                               : member.meaning == entry.meaning;
    };
    for (const Entry& candidate : libraryTop_.entries()) {
      const auto* structure = candidate.as<const Environment>();
      const Entry* member = structure != nullptr ? structure->find(entry) : nullptr;
      if (member != nullptr && isSame(*member)) {
        return structure;
      }
    }
    return nullptr;
  }

  Context& context_;
  const Environment& libraryTop_;
  std::string_view library_;
};

}  // namespace

std::string document(Frontend& frontend, std::string_view library, std::string_view name) {
  if (name.size() > 2 && name.starts_with("op") && !isAlphanumeric(name[2]) && name[2] != '.') {
    name = {std::ranges::find_if_not(name.substr(2), isSpace), name.end()};
  }
  // Completion leaves a dot after a structure.
  name.remove_suffix(name.ends_with('.') ? 1 : 0);
  const std::size_t member = name.rfind('.') + 1;
  const Environment* structure = structureAt(frontend, name.substr(0, member));
  if (structure == nullptr) {
    return "";
  }
  Documenter documenter(frontend.state(), library);
  std::string text;
  for (const Entry& entry : structure->entries()) {
    if (entry.name->text == name.substr(member)) {
      text += documenter.document(*structure, entry, name);
    }
  }
  return text;
}

}  // namespace paraml::front
