// The inside of the front end, for its own files and for the printing of values.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "lang/front/context.hpp"
#include "lang/front/frontend.hpp"
#include "lang/front/image/image.hpp"

namespace paraml::front {

struct Marks;

struct Additions {
  Environment environment;
  std::vector<FixityDirective> fixities;
};

struct Frontend::State {
  void commit(const Additions& additions);
  const core::Declaration& keep(core::Declaration declaration);
  const core::Declaration& declarationOf(core::VariableId variable);

  /// Null if no declaration has this number.
  const Exception* exception(std::int64_t declaration);

  Context context;
  std::optional<ImageReader> library;  ///< Absent while the library itself is elaborated
  std::deque<core::Declaration> declarations;
  std::unordered_map<core::VariableId, const core::Declaration*> declarationOfVariable;
  /// The syntax of the inputs that declared functors.
  std::vector<std::unique_ptr<Arena>> syntax;
  std::map<core::FileId, Source> sources;  ///< All but the image's files

  PathVariables variables;
  Marks* marks = nullptr;            ///< Where to note them, if the code is for the debugger
  const Value* use = nullptr;        ///< The library's
  bool conversing = false;           ///< The outermost source is typed at a REPL
  bool stepwise = false;             ///< Each phrase runs before the next is read
  bool reentrant = false;            ///< Some code may call `use`
  std::vector<std::string> loading;  ///< The files being loaded, the innermost last
};

}  // namespace paraml::front
