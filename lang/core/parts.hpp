#pragma once

#include <algorithm>

#include "lang/core/core.hpp"
#include "lang/support/overloaded.hpp"

namespace paraml::core {

/// Calls `visit` with each expression directly within one.
template <class Visit>
void forEachPart(const Expr& expr, const Visit& visit) {
  const auto each = [&](const auto&... parts) { (visit(parts), ...); };
  const auto all = [&](const std::vector<ExprId>& parts) { std::ranges::for_each(parts, visit); };
  std::visit(
      Overloaded{[&](const Lambda& form) { each(form.body); },
                 [&](const Apply& form) { each(form.function, form.argument); },
                 [&](const Let& form) {
                   for (const Binding& binding : form.bindings) {
                     for (const Definition& definition : binding.definitions) {
                       each(definition.value);
                     }
                   }
                   each(form.body);
                 },
                 [&](const Record& form) { all(form.fields); },
                 [&](const Select& form) { each(form.record); },
                 [&](const Operation& form) { all(form.operands); },
                 [&](const Primitive& form) { all(form.operands); },
                 [&](const Switch& form) {
                   each(form.subject);
                   for (const Case& option : form.cases) {
                     each(option.body);
                   }
                   if (form.otherwise) {
                     each(*form.otherwise);
                   }
                 },
                 [&](const Join& form) { each(form.target, form.body); },
                 [&](const Jump& form) { all(form.arguments); },
                 [&](const Raise& form) { each(form.exception); },
                 [&](const Handle& form) { each(form.body, form.handler); }, [](const auto&) {}},
      expr.form);
}

}  // namespace paraml::core
