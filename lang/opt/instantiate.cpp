#include "lang/opt/instantiate.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "lang/code/unit.hpp"

namespace paraml::opt {
namespace {

using namespace ir;

/// A local polymorphic binding. Its instances are made when they are first used, and placed where
/// the binding stands: at `end`, which finally goes on to `rest`.
struct Polymorphic {
  const core::Binding* binding = nullptr;
  Block* end = nullptr;
  std::unique_ptr<Label> rest;
  std::map<Arguments, std::vector<Atom>> instances;
};

/// Definition `index` of a polymorphic binding.
struct Member {
  Polymorphic* owner = nullptr;
  std::size_t index = 0;
};

class Instantiator {
 public:
  Instantiator(const core::Declaration& declaration, Store& store, Surroundings& surroundings)
      : declaration_(declaration), store_(store), surroundings_(surroundings) {}

  std::unique_ptr<Function> run(const Arguments& arguments) {
    auto function = store_.function(store_.variable(Rep::Word), {});
    block_ = &function->body;
    std::vector<Atom> values = instance(declaration_.binding, arguments);
    for (const Atom& value : values) {
      function->exit->parameters.push_back(store_.variable(value.rep()));
    }
    block_->exit = Jump{function->exit.get(), std::move(values)};
    for (Polymorphic& polymorphic : polymorphics_) {
      polymorphic.end->exit = Jump{polymorphic.rest.get(), {}};
      polymorphic.end->addLabels().members.push_back(std::move(polymorphic.rest));
    }
    return function;
  }

 private:
  // Variables and representations

  core::RepTerm resolved(core::RepTerm term) const {
    if (!core::isVariable(term)) {
      return term;
    }
    const auto found = arguments_.find(term);
    return found != arguments_.end() ? found->second : core::repTerm(Rep::Word);
  }

  Arguments resolved(Arguments terms) const {
    std::ranges::transform(terms, terms.begin(), [&](auto term) { return resolved(term); });
    return terms;
  }

  Rep repOf(core::RepTerm term) const { return core::repOf(resolved(term)); }

  std::vector<Rep> repsOf(const std::vector<core::RepTerm>& terms) const {
    std::vector<Rep> reps;
    reps.reserve(terms.size());
    for (const core::RepTerm term : terms) {
      reps.push_back(repOf(term));
    }
    return reps;
  }

  /// The library's names are left out, so that messages speak of the user's variables.
  void bind(const core::Binder& binder, const Atom& value, const core::Expr& scope) {
    Variable* variable = value.variable();
    if (variable != nullptr && variable->name == nullptr && !binder.name.empty() &&
        !surroundings_.isLibrary(scope.position.file)) {
      variable->name = &binder.name;
    }
    values_.insert_or_assign(binder.id, value);
  }

  Variable* bindFresh(const core::Binder& binder, const core::Expr& scope) {
    Variable* variable = store_.variable(repOf(binder.rep));
    bind(binder, variable, scope);
    return variable;
  }

  Atom lookUp(const core::Variable& variable) {
    if (const auto found = values_.find(variable.id); found != values_.end()) {
      return found->second;
    }

    const auto found = members_.find(variable.id);
    if (found == members_.end()) {
      return surroundings_.global(variable.id, resolved(variable.arguments));
    }
    const auto [owner, index] = found->second;
    const Arguments arguments = narrowed(*owner->binding, resolved(variable.arguments));
    if (!owner->instances.contains(arguments)) {
      Block* user = std::exchange(block_, owner->end);
      owner->instances.emplace(arguments, instance(*owner->binding, arguments));
      owner->end = std::exchange(block_, user);
      for (const core::Definition& definition : owner->binding->definitions) {
        values_.erase(definition.binder.id);
      }
    }
    return owner->instances.at(arguments)[index];
  }

  // Bindings

  void declare(const core::Binding& binding) {
    if (binding.parameters.empty()) {
      instance(binding, {});
      return;
    }
    Polymorphic& polymorphic =
        polymorphics_.emplace_back(Polymorphic{&binding, block_, std::make_unique<Label>(), {}});
    block_ = &polymorphic.rest->body;
    for (std::size_t index = 0; index < binding.definitions.size(); ++index) {
      members_[binding.definitions[index].binder.id] = Member{&polymorphic, index};
    }
  }

  std::vector<Atom> instance(const core::Binding& binding, const Arguments& arguments) {
    const Arguments outer = resolved(binding.parameters);
    setArguments(binding.parameters, arguments);
    std::vector<Atom> values;
    if (binding.recursive) {
      for (const core::Definition& definition : binding.definitions) {
        values.emplace_back(bindFresh(definition.binder, declaration_[definition.value]));
      }
      Functions& group = block_->addFunctions();
      for (std::size_t index = 0; index < values.size(); ++index) {
        const core::Definition& definition = binding.definitions[index];
        define(group, values[index].variable(), &definition.binder.name, definition.value);
      }
    } else {
      for (const core::Definition& definition : binding.definitions) {
        values.push_back(value(definition.value, &definition.binder.name));
        bind(definition.binder, values.back(), declaration_[definition.value]);
      }
    }
    setArguments(binding.parameters, outer);
    return values;
  }

  void setArguments(const std::vector<core::RepTerm>& parameters, const Arguments& arguments) {
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      arguments_[parameters[index]] =
          index < arguments.size() ? arguments[index] : core::repTerm(Rep::Word);
    }
  }

  // Functions

  const Position* positionOf(const core::Expr& expr) {
    return store_.position({expr.position, function_});
  }

  /// Adds to `group` the function `self`, and its worker if it is curried.
  void define(Functions& group, Variable* self, const std::string* name, core::ExprId id) {
    const std::string* outer =
        std::exchange(function_, name != nullptr && !name->empty() ? name : function_);
    const Position* position = positionOf(declaration_[id]);
    std::vector<Variable*> parameters;
    while (const auto* lambda = std::get_if<core::Lambda>(&declaration_[id].form)) {
      if (parameters.size() + 1 == code::maxArguments) {
        break;
      }
      parameters.push_back(bindFresh(lambda->parameter, declaration_[id]));
      id = lambda->body;
    }
    const bool curried = parameters.size() > 1;
    Variable* workerSelf = curried ? store_.copyOf(self) : self;
    Function& worker = addFunction(group, workerSelf, repOf(declaration_[id].rep));
    worker.name = name;
    worker.position = position;
    worker.parameters = parameters;
    into(worker.body, id, worker.exit.get());
    function_ = outer;
    if (curried) {
      wrap(group, self, worker);
    }
  }

  Function& addFunction(Functions& group, Variable* self, Rep result) {
    Variable* const results[] = {store_.variable(result)};
    return *group.members.emplace_back(store_.function(self, results));
  }

  /// Defines `self` as the function that takes the arguments of `worker` one at a time.
  void wrap(Functions& outermost, Variable* self, const Function& worker) {
    const std::vector<Variable*> parameters = store_.copiesOf(worker.parameters);
    Functions* group = &outermost;
    for (Variable* parameter : parameters) {
      const bool last = parameter == parameters.back();
      Function& wrapper =
          addFunction(*group, self, last ? worker.exit->parameters[0]->rep : Rep::Word);
      wrapper.name = worker.name;
      wrapper.position = worker.position;
      wrapper.wrapper = true;
      wrapper.parameters = {parameter};
      if (last) {
        wrapper.body.exit = Call{worker.self, atomsOf(parameters), wrapper.exit.get()};
      } else {
        self = store_.variable(Rep::Word);
        group = &wrapper.body.addFunctions();
        wrapper.body.exit = Jump{wrapper.exit.get(), {self}};
      }
    }
  }

  // Expressions whose value is needed

  Label* addLabel(std::vector<Variable*> parameters) {
    auto& label = block_->addLabels().members.emplace_back(std::make_unique<Label>());
    label->parameters = std::move(parameters);
    return label.get();
  }

  std::vector<Atom> values(const std::vector<core::ExprId>& ids) {
    std::vector<Atom> atoms;
    atoms.reserve(ids.size());
    for (const core::ExprId id : ids) {
      atoms.push_back(value(id));
    }
    return atoms;
  }

  /// Evaluates an expression at the end of `block_`, which then is the block that goes on.
  Atom value(core::ExprId id, const std::string* name = nullptr) {
    const core::Expr& expr = declaration_[id];
    if (std::holds_alternative<core::Lambda>(expr.form)) {
      Variable* self = store_.variable(Rep::Word);
      define(block_->addFunctions(), self, name, id);
      return self;
    }
    if (const std::optional<Atom> atom = simple(expr)) {
      return *atom;
    }
    Label* next = addLabel({store_.variable(repOf(expr.rep))});
    tail(id, next);
    block_ = &next->body;
    return next->parameters[0];
  }

  /// Evaluates an expression that needs no label of its own.
  std::optional<Atom> simple(const core::Expr& expr) {
    return std::visit([&](const auto& form) { return simple(expr, form); }, expr.form);
  }

  template <class Form>
  std::optional<Atom> simple(const core::Expr& /*expr*/, const Form& /*form*/) {
    return std::nullopt;
  }

  std::optional<Atom> simple(const core::Expr& expr, const core::Constant& constant) {
    return Atom::immediate(repOf(expr.rep), constant.bits);
  }

  static std::optional<Atom> simple(const core::Expr& /*expr*/, const core::Bytes& bytes) {
    return Atom::literal(bytes.bytes);
  }

  std::optional<Atom> simple(const core::Expr& /*expr*/, const core::Variable& variable) {
    return lookUp(variable);
  }

  std::optional<Atom> simple(const core::Expr& expr, const core::Record& record) {
    std::vector<Atom> fields = values(record.fields);
    std::ranges::stable_partition(fields, [](const Atom& atom) { return atom.rep() == Rep::Word; });
    return add(expr, {.op = Op::Record, .operands = std::move(fields), .number = record.tag});
  }

  std::optional<Atom> simple(const core::Expr& expr, const core::Select& select) {
    const Atom record = value(select.record);
    Shape shape = repsOf(select.layout);
    const auto isWord = [](Rep rep) { return rep == Rep::Word; };
    const auto field = shape.begin() + select.index;
    const auto stored = isWord(*field) ? std::count_if(shape.begin(), field, isWord)
                                       : select.index + std::count_if(field, shape.end(), isWord);
    std::ranges::stable_partition(shape, isWord);
    return add(expr, {.op = Op::Field,
                      .operands = {record},
                      .number = static_cast<std::uint32_t>(stored),
                      .shape = select.plain ? store_.shape(std::move(shape)) : nullptr});
  }

  std::optional<Atom> simple(const core::Expr& expr, const core::Operation& operation) {
    std::vector<Atom> operands = values(operation.operands);
    Op op = operation.op;
    // These two let polymorphic code have a branch for each representation.
    if (op == Op::Move && operands[0].rep() != repOf(expr.rep)) {
      return repOf(expr.rep) == Rep::Word ? Atom::integer(0) : Atom::immediate(repOf(expr.rep), 0);
    }
    if (op == Op::IsImmediate && operands[0].rep() != Rep::Word) {
      return Atom::integer(0);
    }
    if (op == Op::EqualDeep && operands[0].rep() != Rep::Word) {
      op = code::isReal(operands[0].rep()) ? Op::EqualReal : Op::Equal;
    } else if (op == Op::EqualDeep) {
      const core::RepTerm term = resolved(declaration_[operation.operands[0]].rep);
      if (const std::optional<core::Comparison> comparison = core::Comparison::of(term)) {
        return equality(*comparison, operands[0], operands[1]);
      }
    }
    const bool raises = code::effectOf(op) == code::Effect::Raises || code::isNewSequence(op);
    return add(expr, {.op = op,
                      .operands = std::move(operands),
                      .position = raises ? positionOf(expr) : nullptr});
  }

  std::optional<Atom> simple(const core::Expr& expr, const core::Primitive& primitive) {
    return add(expr, {.op = Op::Primitive,
                      .operands = values(primitive.operands),
                      .primitive = &primitive.name,
                      .position = positionOf(expr)});
  }

  Atom equality(core::Comparison comparison, const Atom& left, const Atom& right) {
    const auto test = [&](Op op, const Atom& x, const Atom& y) {
      return block_->add({.result = store_.variable(Rep::Word), .op = op, .operands = {x, y}});
    };
    if (comparison.fields == 0) {
      return test(Op::Equal, left, right);
    }
    const Shape* shape = store_.shape(Shape(comparison.fields, Rep::Word));
    Label* decided = addLabel({store_.variable(Rep::Word)});
    for (std::uint32_t index = 0; index < comparison.fields; ++index) {
      const Atom x = block_->select(store_.variable(Rep::Word), left, index, shape);
      const Atom y = block_->select(store_.variable(Rep::Word), right, index, shape);
      const bool byBits = ((comparison.byBits >> index) & 1U) != 0;
      Switch choice{test(byBits ? Op::Equal : Op::EqualDeep, x, y), 2, 0, {}};
      Block* same = choice.arms.emplace_back(Arm{1, std::make_unique<Block>()}).body.get();
      choice.arms.emplace_back(Arm{0, std::make_unique<Block>()}).body->exit =
          Jump{decided, {Atom::integer(0)}};
      std::exchange(block_, same)->exit = std::move(choice);
    }
    std::exchange(block_, &decided->body)->exit = Jump{decided, {Atom::integer(1)}};
    return decided->parameters[0];
  }

  Atom add(const core::Expr& expr, Operation operation) {
    operation.result = store_.variable(repOf(expr.rep));
    return block_->add(std::move(operation));
  }

  // Expressions that end a block

  void into(Block& block, core::ExprId id, Label* next) {
    Block* outer = std::exchange(block_, &block);
    tail(id, next);
    block_ = outer;
  }

  /// Ends `block_` by evaluating an expression and passing its value to `next`.
  void tail(core::ExprId id, Label* next) {
    const core::Expr& expr = declaration_[id];
    std::visit(
        [&](const auto& form) {
          if constexpr (requires { tail(expr, form, next); }) {
            tail(expr, form, next);
          } else {
            const Atom result = value(id);
            block_->exit = Jump{next, {result}};
          }
        },
        expr.form);
  }

  void tail(const core::Expr& expr, const core::Apply& apply, Label* next) {
    const Atom callee = value(apply.function);
    const Atom argument = value(apply.argument);
    block_->exit = Call{callee, {argument}, next, positionOf(expr)};
  }

  void tail(const core::Expr& /*expr*/, const core::Let& let, Label* next) {
    for (const core::Binding& binding : let.bindings) {
      declare(binding);
    }
    tail(let.body, next);
  }

  void tail(const core::Expr& /*expr*/, const core::Switch& choice, Label* next) {
    Switch result{value(choice.subject), choice.constants, choice.boxed, {}};
    const auto addArm = [&](std::optional<std::int64_t> key, core::ExprId body) {
      into(*result.arms.emplace_back(Arm{key, std::make_unique<Block>()}).body, body, next);
    };
    for (const core::Case& option : choice.cases) {
      // A word's key may come signed or unsigned; only its 63 bits count.
      addArm(code::untagged(code::tagged(option.key)), option.body);
    }
    if (choice.otherwise) {
      addArm(std::nullopt, *choice.otherwise);
    }
    block_->exit = std::move(result);
  }

  void tail(const core::Expr& expr, const core::Join& join, Label* next) {
    std::vector<Variable*> parameters;
    parameters.reserve(join.parameters.size());
    for (const core::Binder& parameter : join.parameters) {
      parameters.push_back(bindFresh(parameter, expr));
    }
    Label* label = addLabel(std::move(parameters));
    into(label->body, join.target, next);
    labels_[join.label] = label;
    tail(join.body, next);
  }

  void tail(const core::Expr& /*expr*/, const core::Jump& jump, Label* /*next*/) {
    std::vector<Atom> arguments = values(jump.arguments);
    block_->exit = Jump{labels_.at(jump.label), std::move(arguments)};
  }

  void tail(const core::Expr& expr, const core::Raise& raise, Label* /*next*/) {
    const Atom exception = value(raise.exception);
    block_->exit = Raise{exception, raise.again, positionOf(expr)};
  }

  void tail(const core::Expr& expr, const core::Handle& handle, Label* next) {
    Label* handler = addLabel({bindFresh(handle.exception, expr)});
    into(handler->body, handle.handler, next);
    auto body = std::make_unique<Block>();
    into(*body, handle.body, next);
    block_->exit = Handle{std::move(body), handler};
  }

  const core::Declaration& declaration_;
  Store& store_;
  Surroundings& surroundings_;
  Block* block_ = nullptr;
  const std::string* function_ = nullptr;
  Map<core::RepTerm, core::RepTerm> arguments_;
  Map<core::VariableId, Atom> values_;
  Map<core::VariableId, Member> members_;
  Map<core::LabelId, Label*> labels_;
  std::deque<Polymorphic> polymorphics_;
};

}  // namespace

Arguments narrowed(const core::Binding& binding, Arguments arguments) {
  for (std::size_t index = 0; index < std::min(arguments.size(), binding.parameters.size());
       ++index) {
    arguments[index] = core::narrowed(binding.parameters[index], arguments[index]);
  }
  return arguments;
}

std::unique_ptr<Function> instantiate(const core::Declaration& declaration,
                                      const Arguments& arguments, Store& store,
                                      Surroundings& surroundings) {
  return Instantiator(declaration, store, surroundings).run(arguments);
}

}  // namespace paraml::opt
