#pragma once

namespace paraml::host {

constexpr const char* help =
    R"(paraML: Standard ML in which any closure can become a process on another cell.

Usage:
  paraml [OPTIONS]                             start the REPL
  paraml run [OPTIONS] FILE... [--] [ARG...]   run a program
  paraml debug [OPTIONS] FILE... [--] [ARG...] step through it, and see its data, in a browser
  paraml check [OPTIONS] FILE...               only type-check it
  paraml scale [OPTIONS] FILE... [--] [ARG...] simulate it on 1, 4, ... 1,024 cells

A FILE is Standard ML (.sml, .sig, .fun, .ML), an ML Basis file (.mlb) or a group (.cm).
Or it is one program in the data-parallel language L (.l).

Options:
  --cells N | ROWSxCOLS         how many cells (default: one for each core)
  --engine native|interp        how code runs (default: native on x86-64)
  --transport shm|zmq           whether cells also talk through shared memory (default: shm)
  --sharing MEGABYTES           a cell's budget for data that need not cross again (default: 256)
  --max-stack SIZE              the most stack for one process, such as 64M (default: 1G)
  --max-heap SIZE               the most heap for one cell (default: half the machine's memory)
  --timeout SECONDS             after so long a frozen or cut-off cell is lost (default: 10)
  --mlb-path-var 'NAME PATH'    what $(NAME) means in an ML Basis file
  --mlb-path-map FILE           the same, for each line of FILE
  --port N                      where on loopback debug serves its page (default: any free port)
  --version                     print the version
  -h, --help                    print this help

For a program in L:
  --grid ROWSxCOLS              the torus of elements (default: that of the first file loaded)
  --load X=FILE                 start X with a CSV, PBM, PGM or .npy file; may be repeated
  --show X                      at the end, print X as rows of integers; may be repeated

On a cluster (inside a Slurm allocation, none of these is needed):
  --hosts a,b:4,node[1-8]       the machines, and their cells (default: one for each core)
  --hostfile FILE               the same, from a file such as Open MPI's or MPICH's
  --launcher ssh|mpirun|slurm   what starts them (default: ssh); local ignores an allocation
  --launcher-option WORD        one more argument for the launcher; may be repeated
  --remote-program PATH         paraml on those machines (default: this path, or else on PATH)
  --interface NAME | SUBNET     the network to use, such as ib0 or 10.1.0.0/16
  --dry-run                     only print the launch commands

Simulating and showing a run:
  --simulate N | ROWSxCOLS      run on so many cells of a simulated AP1000
  --machine NAME | FILE.json    what is simulated: ap1000 (the default), cluster, or your own
  --seed N                      which legal schedule the simulation takes (default: 0)
  --faults N                    let N simulated cells die, at moments that the seed chooses
  --explore K                   try K seeds, and name the first whose output differs
  --stats                       print the time, each cell's busy share, and the traffic
  --trace FILE.json             write a trace for Perfetto
  --report FILE.html            write a page that shows the run

In the REPL, :help lists its commands. `man paraml` says more.
)";

}  // namespace paraml::host
