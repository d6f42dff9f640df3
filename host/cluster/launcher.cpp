#include "host/cluster/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <csignal>
#include <filesystem>

#include "cellrt/system.hpp"
#include "host/cells/crew.hpp"
#include "host/text.hpp"

namespace paraml::host {
namespace {

using Words = std::vector<std::string>;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<std::uint32_t> numberIn(const char* name) {
  return parseNumber(variable(name));
}

bool inAllocation() {
  return !variable("SLURM_JOB_ID").empty() && numberIn("SLURM_JOB_NUM_NODES");
}

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

std::string shellWord(const std::string& word) {
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("%+,-./:=@_").find(letter) != std::string_view::npos;
  };
  return !word.empty() && std::ranges::all_of(word, isPlain)
             ? word
             : "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
}

std::string programOf(const ClusterOptions& options) {
  return options.program.empty() ? std::filesystem::read_symlink("/proc/self/exe").string()
                                 : options.program;
}

/// What /bin/sh runs on each machine. No text of the user's is in it: `takeProgram` gets the path.
std::string agentScript(const ClusterOptions& options, std::string_view takeProgram,
                        std::optional<std::size_t> rank) {
  return fmt::format(R"sh({}; {}"$p" agent{} || {{ echo "{}$(uname -n)" >&2; exit 1; }})sh",
                     takeProgram, options.program.empty() ? R"([ -x "$p" ] || p=paraml; )" : "",
                     rank ? fmt::format(" --rank={}", *rank) : "", failureMark);
}

Words agentWords(const ClusterOptions& options, std::optional<std::size_t> rank) {
  return {"/bin/sh", "-c", agentScript(options, "p=$1", rank), "sh", programOf(options)};
}

Launch bySsh(const ClusterOptions& options, std::size_t rank, cellrt::Time timeout) {
  const HostEntry& host = options.hosts[rank];
  if (host.user.empty() && (host.name == "localhost" || host.name == thisMachine())) {
    return {agentWords(options, rank), host.name, "", SIGTERM};
  }
  const std::string program = programOf(options);
  if (program.find('\n') != std::string::npos) {
    throw std::runtime_error("ssh cannot start a program whose path has a line break");
  }
  // Of two settings ssh keeps the first. It has no terminal, on which to ask for a password.
  Words words{"ssh"};
  append(words, options.launcherOptions);
  append(words, {"-T", "-o", "BatchMode=yes", "-o",
                 fmt::format("ConnectTimeout={}",
                             std::chrono::ceil<std::chrono::seconds>(timeout).count()),
                 "--", host.login(),
                 "/bin/sh -c " + shellWord(agentScript(options, "IFS= read -r p", rank))});
  return {words, host.name, program + "\n", SIGTERM};
}

Launch byMpirun(const ClusterOptions& options) {
  Words words{"mpirun", "--bind-to", "none", "--enable-recovery", "--stdin", "none"};
  append(words, options.launcherOptions);
  if (options.hosts.empty()) {
    append(words, {"--map-by", "ppr:1:node", "-x", invitationVariable});
    append(words, agentWords(options, std::nullopt));
  }
  // Ranks need not follow the order of one list of hosts, so each has a command of its own.
  for (std::size_t rank = 0; rank < options.hosts.size(); ++rank) {
    append(words, {rank == 0 ? "--oversubscribe" : ":", "-n", "1", "--host",
                   options.hosts[rank].login(), "-x", invitationVariable});
    append(words, agentWords(options, rank));
  }
  return {words, "", std::nullopt, SIGTERM};
}

/// What srun is to ask for.
Words slurmResources(const ClusterOptions& options) {
  Words words;
  Words names;
  std::ranges::transform(options.hosts, std::back_inserter(names), &HostEntry::name);
  if (!names.empty()) {
    words.push_back(fmt::format("--nodelist={}", fmt::join(names, ",")));
  }
  if (!names.empty() || inAllocation()) {
    const std::size_t nodes = names.empty() ? *numberIn("SLURM_JOB_NUM_NODES") : names.size();
    append(words, {fmt::format("--nodes={}", nodes), fmt::format("--ntasks={}", nodes),
                   "--ntasks-per-node=1"});
  }
  if (inAllocation()) {
    append(words, {"--overlap", "--whole"});
  } else if (names.empty()) {
    append(words, options.cells ? Words{fmt::format("--ntasks={}", *options.cells)} : Words());
  } else if (std::ranges::all_of(options.hosts,
                                 [](const HostEntry& host) { return host.cells > 0U; })) {
    const HostEntry largest = std::ranges::max(options.hosts, {}, &HostEntry::cells);
    words.push_back(fmt::format("--cpus-per-task={}", *largest.cells));
  } else {
    words.emplace_back("--exclusive");
  }
  return words;
}

Launch bySlurm(const ClusterOptions& options) {
  Words words{"srun",       "--job-name=paraml", "--kill-on-bad-exit=0",
              "--no-kill",  "--wait=0",          "--cpu-bind=none",
              "--mpi=none", "--input=all",       "--chdir=/"};
  append(words, slurmResources(options));
  append(words, options.launcherOptions);
  append(words, agentWords(options, std::nullopt));
  // SIGINT withdraws a request from the queue. SIGTERM would kill agents before they tidy up.
  return {words, "", "", SIGINT};
}

}  // namespace

bool ClusterOptions::queues() const {
  return launcher == Launcher::Slurm && !inAllocation();
}

std::vector<Launch> planLaunches(const ClusterOptions& options, cellrt::Time timeout) {
  if (options.launcher != Launcher::Ssh) {
    return {options.launcher == Launcher::Slurm ? bySlurm(options) : byMpirun(options)};
  }
  std::vector<Launch> launches;
  for (std::size_t rank = 0; rank < options.hosts.size(); ++rank) {
    launches.push_back(bySsh(options, rank, timeout));
  }
  return launches;
}

std::string commandText(const Launch& launch) {
  Words words;
  std::ranges::transform(launch.words, std::back_inserter(words), shellWord);
  return fmt::format("{}", fmt::join(words, " "));
}

std::optional<Posting> findPosting(Launcher launcher, std::optional<std::uint32_t> rank) {
  Posting posting{.rank = rank.value_or(0), .name = thisMachine(), .cores = cellrt::usableCores()};
  if (launcher == Launcher::Mpirun) {
    posting.rank = rank.value_or(numberIn("OMPI_COMM_WORLD_RANK").value_or(0));
    posting.machines = numberIn("OMPI_COMM_WORLD_SIZE").value_or(0);
  } else if (launcher == Launcher::Slurm) {
    if (numberIn("SLURM_LOCALID") > 0U) {
      return std::nullopt;
    }
    posting.rank = numberIn("SLURM_NODEID").value_or(0);
    posting.machines = numberIn("SLURM_STEP_NUM_NODES").value_or(0);
    posting.machineList = variable("SLURM_STEP_NODELIST");
    posting.name = variable("SLURMD_NODENAME").empty() ? posting.name : variable("SLURMD_NODENAME");
    posting.cores = std::max(numberIn("SLURM_CPUS_ON_NODE").value_or(posting.cores), 1U);
  }
  return posting;
}

std::optional<Allocation> findAllocation() {
  // Of the tasks of `srun --pty`, only the one with the terminal can be typed at.
  const bool oneOfMany = numberIn("SLURM_STEP_NUM_TASKS") > 1U && !numberIn("SLURM_PTY_PORT");
  if (!inAllocation() || oneOfMany) {
    return std::nullopt;
  }
  // The shell that salloc starts is not on any of the allocation's machines.
  const bool inside = !variable("SLURMD_NODENAME").empty();
  return Allocation{.reachesOtherMachines = !inside || numberIn("SLURM_JOB_NUM_NODES") > 1U,
                    .coresHere = inside ? numberIn("SLURM_CPUS_ON_NODE") : std::nullopt};
}

}  // namespace paraml::host
