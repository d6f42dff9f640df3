#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <functional>

#include "cellrt/system.hpp"
#include "host/cluster/request.hpp"
#include "host/help.hpp"
#include "host/l_program.hpp"
#include "host/machine_file.hpp"
#include "host/options.hpp"
#include "host/text.hpp"
#include "lang/support/files.hpp"

namespace paraml::host {
namespace {

using Command = Options::Command;

constexpr cellrt::Shape largestScaled{32, 32};

/// Takes "NAME PATH" or "NAME=PATH".
void setPathVariable(Options& options, const std::string& definition) {
  const std::string line = boost::trim_copy(definition);
  const std::size_t end = line.find_first_of(" \t=");
  if (end == std::string::npos) {
    throw CLI::ValidationError(
        fmt::format("expected a path variable and its path, but found \"{}\"", line));
  }
  options.pathVariables[line.substr(0, end)] = boost::trim_copy(line.substr(end + 1));
}

void readPathMap(Options& options, const std::string& file) {
  for (const std::string& line : readLines(file)) {
    if (!boost::trim_copy(line).empty()) {
      setPathVariable(options, line);
    }
  }
}

bool isSourceName(std::string_view word) {
  return kindOfSource(word) != SourceKind::Unknown;
}

/// Whether it is a file that starts with `#!`. A pipe is left unread.
bool isScript(const std::string& path) {
  std::error_code ignored;
  std::string start(2, ' ');
  return std::filesystem::is_regular_file(path, ignored) &&
         std::ifstream(path).read(start.data(), 2) && start == "#!";
}

void addShapeOption(CLI::App& app, const std::string& name, Options& options) {
  app.add_option_function<std::string>(name, [&options, name](const std::string& text) {
    const std::optional<cellrt::Shape> shape = parseShape(text);
    if (!shape) {
      throw CLI::ValidationError(
          name, fmt::format("expected N or ROWSxCOLS, for 1 to {} cells, but found \"{}\"",
                            cellrt::Shape::maxCells, text));
    }
    options.shape = *shape;
  });
}

void addNumberOption(CLI::App& app, const std::string& name, std::uint64_t least, auto& number) {
  app.add_option_function<std::string>(name, [&number, name, least](const std::string& text) {
    const std::optional<std::uint64_t> parsed = parseNumber(text);
    if (!parsed || *parsed < least) {
      throw CLI::ValidationError(
          name, fmt::format("expected a whole number from {} up, but found \"{}\"", least, text));
    }
    const std::uint64_t given = *parsed;
    number = given;
  });
}

/// A size is in megabytes, unless it has a unit.
void addSizeOption(CLI::App& app, const std::string& name, std::optional<std::uint64_t>& size) {
  app.add_option_function<std::string>(name, [&size, name](const std::string& text) {
    const std::map<std::string, unsigned> shifts{{"", 0},    {"M", 0},  {"MB", 0}, {"G", 10},
                                                 {"GB", 10}, {"T", 20}, {"TB", 20}};
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const std::uint64_t count = parseNumber(text.substr(0, digits)).value_or(0);
    const auto unit = shifts.find(boost::to_upper_copy(boost::trim_copy(text.substr(digits))));
    if (count == 0 || unit == shifts.end() || count > mostMegabytes >> unit->second) {
      throw CLI::ValidationError(
          name, fmt::format("expected a size such as 512M or 4G, but found \"{}\"", text));
    }
    size = count << unit->second;
  });
}

cellrt::Time parseTimeout(const std::string& text) {
  constexpr double least = 0.1;
  constexpr double most = 1'000'000;
  double seconds = 0;
  const std::string_view unit =
      std::from_chars(text.data(), text.data() + text.size(), seconds).ptr;
  if (seconds >= least && seconds <= most && (unit.empty() || unit == "s")) {
    return std::chrono::round<cellrt::Time>(std::chrono::duration<double>(seconds));
  }
  throw CLI::ValidationError(
      "--timeout",
      fmt::format("expected seconds, from {} to {}, but found \"{}\"", least, most, text));
}

void declareClusterOptions(CLI::App& app, Options& options, ClusterRequest& request) {
  app.add_option_function<std::string>(
      "--timeout", [&](const std::string& text) { options.timeout = parseTimeout(text); });
  app.add_option("--launcher", request.launcher);
  app.add_option("--hosts", request.hosts)->join(',');
  app.add_option("--hostfile", request.hostFile);
  app.add_option_function<std::string>(
         "--launcher-option",
         [&](const std::string& word) { request.launcherOptions.push_back(word); })
      ->trigger_on_parse();
  app.add_option("--remote-program", request.program);
  app.add_option("--interface", request.interface);
  app.add_flag("--dry-run", options.dryRun);
}

void declareLOptions(CLI::App& app, LRequest& request) {
  app.add_option("--grid", request.grid);
  app.add_option("--load", request.loads)->take_all()->allow_extra_args(false);
  app.add_option("--show", request.shown)->take_all()->allow_extra_args(false);
}

void declareSimulationOptions(CLI::App& app, Options& options) {
  addShapeOption(app, "--simulate", options);
  addNumberOption(app, "--seed", 0, options.seed);
  addNumberOption(app, "--faults", 0, options.faults);
  addNumberOption(app, "--explore", 1, options.explored);
  app.add_option_function<std::string>("--machine", [&](const std::string& name) {
    try {
      options.simulated = machineNamed(name);
    } catch (const std::runtime_error& error) {
      throw CLI::ValidationError("--machine", error.what());
    }
  });
  app.add_flag("--stats", options.stats);
  app.add_option("--trace", options.traceFile);
  app.add_option("--report", options.reportFile);
}

/// Refuses the options that make no sense together, and sets those that follow from others.
void settleSimulationOptions(const CLI::App& app, Options& options) {
  const auto refuse = [&](std::initializer_list<const char*> names, const char* reason) {
    for (const char* name : names) {
      if (app.count(name) > 0) {
        throw CLI::ValidationError(fmt::format("{} {}", name, reason));
      }
    }
  };
  if (options.command == Command::Scale) {
    refuse({"--explore", "--stats", "--trace"}, "does not go with scale");
    options.shape = app.count("--simulate") > 0 ? options.shape : largestScaled;
  }
  if (options.command == Command::Debug) {
    refuse({"--engine", "--stats", "--trace", "--report"}, "does not go with debug");
  } else {
    refuse({"--port"}, "goes with debug");
  }
  if (options.command == Command::Scale || app.count("--simulate") > 0) {
    refuse({"--cells"}, "is for real cells; --simulate gives the number of simulated ones");
    refuse({"--transport", "--timeout", "--launcher", "--hosts", "--hostfile"},
           "is for real cells");
    options.simulated = options.simulated.value_or(cellrt::MachineModel());
  } else {
    refuse({"--machine", "--seed", "--faults", "--explore"}, "needs --simulate");
  }
  if (options.command != Command::Run) {
    refuse({"--explore"}, "goes with run");
  } else if (options.explored > 0) {
    refuse({"--stats", "--trace", "--report"}, "is for one run: use it with --seed");
  }
  for (const std::string& file : {options.traceFile, options.reportFile}) {
    if (isSourceName(file) || isLProgram(file) || std::ranges::count(options.files, file) > 0) {
      throw CLI::ValidationError(fmt::format("{} would be overwritten; is a name missing?", file));
    }
  }
  const auto resolved = [](const std::string& file) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
  };
  if (!resolved(options.traceFile).empty() &&
      resolved(options.traceFile) == resolved(options.reportFile)) {
    throw CLI::ValidationError("--trace and --report need a file each");
  }
  if (!options.traceFile.empty()) {
    options.detail = cellrt::Detail::Events;
  } else if (options.stats || !options.reportFile.empty()) {
    options.detail = cellrt::Detail::Summary;
  }
}

void declareOptions(CLI::App& app, Options& options) {
  app.set_version_flag("--version");
  const auto setEngine = [&](const std::string& name) {
    if (name != "native" && name != "interp") {
      throw CLI::ValidationError("--engine",
                                 fmt::format("expected native or interp, but found \"{}\"", name));
    }
    if (name == "native" && interp::defaultEngine() != interp::EngineKind::Native) {
      throw CLI::ValidationError("--engine", "there is no native engine for this processor");
    }
    options.engine =
        name == "native" ? interp::EngineKind::Native : interp::EngineKind::Interpreter;
  };
  app.option_defaults()->take_last();
  addShapeOption(app, "--cells", options);
  addNumberOption(app, "--sharing", 0, options.sharingMegabytes);
  addSizeOption(app, "--max-stack", options.stackMegabytes);
  addSizeOption(app, "--max-heap", options.heapMegabytes);
  declareSimulationOptions(app, options);
  app.add_option_function<std::string>("--engine", setEngine);
  app.add_option_function<std::string>("--transport", [&](const std::string& name) {
    if (name != "shm" && name != "zmq") {
      throw CLI::ValidationError("--transport",
                                 fmt::format("expected shm or zmq, but found \"{}\"", name));
    }
    options.sharesMemory = name == "shm";
  });
  for (const auto& [name, take] :
       {std::pair{"--mlb-path-var", &setPathVariable}, std::pair{"--mlb-path-map", &readPathMap}}) {
    app.add_option_function<std::string>(name, std::bind_front(take, std::ref(options)))
        ->trigger_on_parse();
  }
  app.add_option_function<std::string>("--port", [&](const std::string& text) {
    const std::uint64_t port = parseNumber(text).value_or(0);
    if (port < 1 || port > UINT16_MAX) {
      throw CLI::ValidationError(
          "--port", fmt::format("expected a number from 1 to 65535, but found \"{}\"", text));
    }
    options.port = port;
  });
  app.add_flag("--stress", options.stress);
  app.add_flag("--gc-stats", options.gcStats);
  app.add_flag("--check-ir", options.compiler.check);
  app.add_option("--disable-pass", options.compiler.disabled)->take_all()->allow_extra_args(false);
  app.add_option("--dump-pass", options.compiler.dumped)->take_all()->allow_extra_args(false);
  if (options.command == Command::Cell) {
    app.add_flag("--serves-repl", options.servesRepl);
    app.add_flag("--serves-debugger", options.servesDebugger);
    app.add_option("--detail", options.detail);
    app.add_option("--self", options.self)->required();
    app.add_option("--sockets", options.socketFolder)->required();
  } else if (options.command == Command::Agent) {
    app.add_option("--rank", options.rank);
  }
}

/// Takes the words that follow the options: the files, and then the program's arguments. A script
/// is one file, and all that follows it is its own.
void takeOperands(Options& options, const std::vector<std::string>& words) {
  if (!words.empty() && words[0].starts_with('-')) {
    throw CLI::ValidationError("unknown option " + words[0]);
  }
  if (words.empty()) {
    if (options.command != Command::Repl && options.command != Command::Agent) {
      throw CLI::ValidationError("a file is needed");
    }
    return;
  }
  const bool alone = options.command == Command::Cell || isScript(words[0]);
  if (options.command == Command::Repl) {
    if (!alone) {
      throw CLI::ValidationError(fmt::format(
          "unexpected \"{}\"; to run a program, use paraml run [OPTIONS] FILE.sml", words[0]));
    }
    options.command = Command::Run;
  }
  auto rest = words.begin() + 1;
  if (options.command == Command::Check) {
    rest = words.end();
  } else if (!alone) {
    rest = std::find_if_not(rest, words.end(), isSourceName);
  }
  options.files.assign(words.begin(), rest);
  options.arguments.assign(rest + (!alone && rest != words.end() && *rest == "--" ? 1 : 0),
                           words.end());
}

int complain(const std::exception& error) {
  fmt::print(stderr, "paraml: {}\nTry paraml --help.\n", error.what());
  return usageStatus;
}

}  // namespace

std::variant<Options, int> parseCommandLine(std::vector<std::string> words) {
  Options options;
  options.shape = squarestShape(cellrt::usableCores());
  const std::map<std::string, Command> commands{
      {"run", Command::Run},     {"check", Command::Check}, {"scale", Command::Scale},
      {"debug", Command::Debug}, {"agent", Command::Agent}, {"cell", Command::Cell}};
  if (!words.empty() && commands.contains(words[0])) {
    options.command = commands.at(words[0]);
    words.erase(words.begin());
  }
  CLI::App app;
  app.prefix_command();
  declareOptions(app, options);
  ClusterRequest request;
  declareClusterOptions(app, options, request);
  LRequest lRequest;
  declareLOptions(app, lRequest);
  try {
    std::ranges::reverse(words);
    app.parse(words);
    takeOperands(options, app.remaining());
    if (options.command != Command::Cell) {
      settleLProgram(lRequest, options);
    }
    settleSimulationOptions(app, options);
    request.hasCells = app.count("--cells") > 0;
    settleCluster(request, options);
    return options;
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", help);
    return 0;
  } catch (const CLI::CallForVersion&) {
    fmt::print("paraml {}\n", PARAML_VERSION);
    return 0;
  } catch (const CLI::ParseError& error) {
    return complain(error);
  } catch (const std::invalid_argument& error) {
    return complain(error);
  }
}

}  // namespace paraml::host
