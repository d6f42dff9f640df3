#include "host/debug/server_answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host/debug/pictures.hpp"
#include "host/l_program.hpp"
#include "host/report/json_text.hpp"

namespace paraml::host::debug {

using Json = nlohmann::json;

// An enumeration goes as its number.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(State, kind, serial, cause, process, place, text, status,
                                   whyNotBack, backRepeats, steps, rule, ruleAt, remaining)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceText, name, text, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Activity, kind, id, parent, label, place, repeats, processes,
                                   here, doing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Marker, place, processes, activities)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Activities, tree, markers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, function, place, calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mailbox, name, unread, first)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProcessView, name, where, doing, stack, deeper, mailboxes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, id, name, type, text, parts, settable, shape)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, first, step, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile::Count, place, construct, times, elements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile::Load, name, busySeconds, processes, runnable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, counts, cells, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transcript::Piece, isError, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transcript::Tail, version, cut, pieces)

namespace {

constexpr std::size_t mostMembers = 200;
constexpr std::size_t mostParts = 100;

Json program(Subject& subject, const Json&) {
  const Options& options = subject.options;
  std::vector<std::string> shown;
  for (std::size_t word = 1; isLProgram(options.program()) && word < options.arguments.size();
       ++word) {
    if (options.arguments[word - 1] == "--show") {
      shown.push_back(options.arguments[word]);
    }
  }
  return {{"name", options.program()},
          {"shown", shown},
          {"language", isLProgram(options.program()) ? "l" : "ml"},
          {"shape", {{"rows", options.shape.rows}, {"columns", options.shape.columns}}},
          {"simulated", options.simulated.has_value()}};
}

Json state(Subject& subject, const Json& question) {
  Json state = subject.debugger.state();
  state["output"] = subject.output.tail(question.at("outputVersion"));
  state["breakpoints"] = subject.breakpoints;
  state["stopsAtFailures"] = subject.stopsAtFailures;
  state["edits"] = subject.edits;
  return state;
}

Json resume(Subject& subject, const Json& question) {
  static const std::map<std::string, Motion> motions{
      {"run", Motion::Run}, {"in", Motion::In},     {"over", Motion::Over},
      {"out", Motion::Out}, {"back", Motion::Back}, {"backRepeating", Motion::BackRepeating}};
  subject.debugger.resume(motions.at(question.at("motion")), question.at("process"));
  return {};
}

Json interrupt(Subject& subject, const Json&) {
  subject.debugger.interrupt();
  return {};
}

Json restart(Subject& subject, const Json&) {
  subject.output.clear();
  subject.debugger.restart();
  return {};
}

Json setBreakpoint(Subject& subject, const Json& question) {
  const std::string file = question.at("file");
  const std::uint32_t line = question.at("line");
  std::vector<std::uint32_t> lines = subject.breakpoints[file];
  std::erase(lines, line);
  if (question.at("on")) {
    lines.push_back(line);
  }
  subject.breakpoints[file] = subject.debugger.setBreakpoints(file, lines);
  subject.announce();
  return {};
}

Json stopAtFailures(Subject& subject, const Json& question) {
  subject.stopsAtFailures = question.at("stops");
  subject.debugger.stopAtFailures(subject.stopsAtFailures);
  subject.announce();
  return {};
}

Json set(Subject& subject, const Json& question) {
  subject.debugger.set(question.at("value"), question.at("text"));
  ++subject.edits;
  subject.announce();
  return {};
}

Picture pictureOf(Subject& subject, const Json& question) {
  return {subject.debugger,
          {question.at("process"), question.at("frame")},
          question.at("expression").get<std::string>()};
}

/// A line with the kind and the shape, and then the samples as this machine's doubles, or for
/// Booleans as bytes with 2 for undefined. Those are left out unless the page has foreseen the
/// shape.
Reply picture(Subject& subject, const Json& question) {
  const Picture picture = pictureOf(subject, question);
  Column column;
  if (question.at("shape") == Json(picture.shape())) {
    column = picture.sample(question.at("ranges"), question.at("fold"),
                            isLProgram(subject.options.program()));
  }
  constexpr std::array kinds{"bool", "int", "real"};
  std::string body = fmt::format("{} {}", kinds.at(static_cast<std::size_t>(column.kind)),
                                 fmt::join(picture.shape(), " "));
  body.resize(body.size() | (sizeof(double) - 1), ' ');  // So that the samples are aligned.
  body += '\n';
  const std::vector<double>& values = column.values;
  if (column.kind == Variable::Element::Bool) {
    body.resize(body.size() + values.size());
    std::ranges::transform(values, body.end() - values.size(),
                           [](double truth) { return std::isnan(truth) ? 2 : truth != 0; });
  } else {
    body.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
  }
  return {.type = "application/octet-stream", .body = std::move(body)};
}

using Answerer = Json (*)(Subject&, const Json&);

const std::map<std::string, Answerer>& answerers() {
  static const std::map<std::string, Answerer> table{
      {"program", program},
      {"state", state},
      {"resume", resume},
      {"interrupt", interrupt},
      {"restart", restart},
      {"breakpoint", setBreakpoint},
      {"stopAtFailures", stopAtFailures},
      {"set", set},
      {"sources", [](Subject& of, const Json&) -> Json { return of.debugger.sources(); }},
      {"activities", [](Subject& of, const Json&) -> Json { return of.debugger.activities(); }},
      {"globals", [](Subject& of, const Json&) -> Json { return of.debugger.globals(); }},
      {"profile", [](Subject& of, const Json&) -> Json { return of.debugger.profile(); }},
      {"members",
       [](Subject& of, const Json& question) -> Json {
         return of.debugger.members(question.at("activity"), mostMembers);
       }},
      {"process",
       [](Subject& of, const Json& question) -> Json {
         return of.debugger.process(question.at("process"));
       }},
      {"variables",
       [](Subject& of, const Json& question) -> Json {
         return of.debugger.variables(question.at("process"), question.at("frame"));
       }},
      {"parts",
       [](Subject& of, const Json& question) -> Json {
         return of.debugger.parts(question.at("value"), question.at("first"), mostParts);
       }},
      {"elements", [](Subject& of, const Json& question) -> Json {
         return pictureOf(of, question).elements(question.at("index"));
       }}};
  return table;
}

}  // namespace

Reply answer(Subject& subject, const std::string& text) {
  try {
    const Json question = Json::parse(text);
    // The numbers of values and activities mean other things once the program has moved.
    if (question.contains("serial") && question.at("serial") != subject.debugger.state().serial) {
      return {.status = 409};  // The page is about to hear of that, and has nothing to tell.
    }
    const std::string name = question.at("ask");
    if (name == "picture") {
      return picture(subject, question);
    }
    return {.type = "application/json",
            .body = report::jsonText(answerers().at(name)(subject, question))};
  } catch (const Refusal& refusal) {
    return {.status = 409, .body = refusal.what()};
  } catch (const std::exception& error) {
    return {.status = 400, .body = fmt::format("The debugger cannot answer: {}", error.what())};
  }
}

}  // namespace paraml::host::debug
