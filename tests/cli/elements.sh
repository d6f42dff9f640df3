#!/usr/bin/env bash
# FiniteElement on Gmsh's own files, and the files that it writes.
here=$(dirname "$(realpath "$0")")
# shellcheck source=harness.sh
source "$here/harness.sh"

readonly meshes=$here/meshes poisson=$here/../../examples/poisson.sml

test_one_mesh_in_every_form() {
  for mesh in {plain,grouped,parted}{22,41}; do
    run 0 run --cells 2 "$poisson" "$meshes/$mesh.msh"
    has out '30 nodes, 42 triangles'
    is <(tail -n 1 out) 3.005221005e-02
  done
}

test_any_number_of_cells() {
  run 0 run --cells 1 "$poisson" "$meshes/plain41.msh" alone.vtu
  for machine in --cells=5 --simulate=64; do
    run 0 run "$machine" "$poisson" "$meshes/plain41.msh" many.vtu
    cmp alone.vtu many.vtu || fail "$machine gives another solution"
  done
}

test_error_falls_fourfold() {
  cat >squares.sml <<'ML'
open FiniteElement
fun write n = Mesh.write (Int.toString n, Mesh.rectangle {size = (1.0, 1.0), divisions = (n, n)})
val () = app write [20, 40]
ML
  run 0 run squares.sml
  for mesh in 20 40; do
    run 0 run "$poisson" "$mesh"
    tail -n 1 out >>errors
  done
  is <(xargs <errors | awk '{ printf "%.1f\n", $1 / $2 }') 4.0
}

test_groups() {
  cat >groups.sml <<'ML'
open FiniteElement
val mesh = Mesh.read (hd (CommandLine.arguments ()))
fun count find = Int.toString (Vector.length (find ())) handle Invalid _ => "no"
fun show name =
  print (name ^ ": " ^ count (fn () => Mesh.nodes (mesh, Mesh.Group name)) ^ " nodes, "
         ^ count (fn () => Mesh.facets (mesh, Mesh.Group name)) ^ " facets\n")
val () = app show (Mesh.groups mesh)
ML
  for mesh in {grouped,parted}{22,41}; do
    run 0 run groups.sml "$meshes/$mesh.msh"
    is out 'curve 7: 16 nodes, 16 facets' 'left side: 5 nodes, 4 facets' \
      'origin: 1 nodes, no facets' 'plate: 30 nodes, no facets' 'surface 7: 30 nodes, no facets'
  done
}

# A flux of 6 through a unit of copper, and then through one that conducts a third as well.
test_two_materials_in_a_solid() {
  cat >bar.sml <<'ML'
open FiniteElement
val mesh = Mesh.read (hd (CommandLine.arguments ()))
val isCopper = Mesh.within (mesh, Mesh.Group "copper")
val u = solve {mesh = mesh,
               equation = poisson {conductivity = fn e => if isCopper e then 3.0 else 1.0,
                                   source = fn _ => 0.0},
               conditions = [dirichlet (Mesh.Group "cold", fn _ => [0.0]),
                             neumann (Mesh.Group "hot", fn _ => [6.0])]}
fun valueAt x = hd (valOf (Field.at u {x = x, y = 0.3, z = 0.6}))
fun show x = print (Real.fmt (StringCvt.FIX (SOME 6)) (valueAt x) ^ "\n")
val () = app show [1.0, 2.0]
ML
  for mesh in bar22 bar41; do
    run 0 run bar.sml "$meshes/$mesh.msh"
    is out 2.000000 8.000000
  done
}

test_a_cell_dies() {
  cat >dying.sml <<'ML'
open FiniteElement
val deaths = valOf (Int.fromString (hd (CommandLine.arguments ())))
fun isNew name = (OS.FileSys.mkDir name; true) handle OS.SysErr _ => false
fun conductivity (Mesh.Element {number, ...}) =
  if number = 0 andalso List.exists isNew (List.tabulate (deaths, Int.toString)) then
    (ignore (OS.Process.system "kill -9 $PPID"); raise Fail "alive")
  else 1.0
val u = solve {mesh = Mesh.rectangle {size = (1.0, 1.0), divisions = (8, 8)},
               equation = poisson {conductivity = conductivity, source = fn _ => 0.0},
               conditions = [dirichlet (Mesh.Boundary, fn {x, ...} => [x])]}
val () = print (Real.fmt (StringCvt.FIX (SOME 6)) (hd (Field.integral u)) ^ "\n")
ML
  run 0 run --cells 2 dying.sml 1
  is out 0.500000
  has err died
  run 1 run --cells 2 dying.sml 9
  has err Lost
}

# METIS replaces the handler of SIGTERM while it runs.
test_termination_after_partitioning() {
  cat >spin.sml <<'ML'
val graph = Partition.graph {vertices = 9, edges = fn add => add (0, 1, 1)}
val _ = Process.result (Process.spawn ignore)
val _ = Partition.split {graph = graph, parts = 2, load = fn _ => 1}
fun spin n = spin (n + 1)
val () = (print "ready\n"; spin 0)
ML
  touch out
  "$paraml" run --cells 1 spin.sml >out 2>err &
  local host=$! status=0
  eventually grep -q ready out
  kill "$host"
  wait "$host" || status=$?
  ((status == 143)) || fail "exit status $status"
  eventually no_sockets
}

test_bad_files() {
  head -n 30 "$meshes/plain22.msh" >short.msh
  run 1 run "$poisson" short.msh
  is err "short.msh:31: expected a node's tag, but found the end of the file"
  printf '%s\n4.1 1 8\n\1\0\0\0\n' "\$MeshFormat" >binary.msh
  run 1 run "$poisson" binary.msh
  has err 'binary.msh:2: the mesh is binary'
  run 1 run "$poisson" "$meshes/square.geo"
  has err "square.geo:1: expected \$MeshFormat"
  run 1 run "$poisson" missing.msh
  has err missing.msh
}

# array NAME OD-TYPE: the numbers of an array of f.vtu, after its length.
array() {
  grep -A 1 -F "Name=\"$1\"" f.vtu | tail -n 1 | base64 -d | od -A n -v -j 8 -t "$2" | xargs
}

test_output() {
  cat >write.sml <<'ML'
open FiniteElement
val nodes = map (fn (x, y) => {x = x, y = y, z = 0.0}) [(0.0, 0.0), (2.0, 0.0), (0.0, 2.0)]
val mesh = Mesh.make {nodes = nodes, elements = [[0, 2, 1]]}
val u = Field.atNodes (mesh, fn (_, {x, y, ...}) => [x + 0.5, y])
val name = "<a href=\"é\">&\255\001"
val () = Field.writeVtu ("f.vtu", [("u", u), (name, Field.inElements (mesh, fn _ => [7.0]))])
val () = Field.writeSvg ("f.svg", name, Field.atNodes (mesh, fn (_, {x, ...}) => [x]))
ML
  local escaped='&#60;a href=&#34;é&#34;&#62;&#38;��'
  run 0 run write.sml
  has f.vtu '<Piece NumberOfPoints="3" NumberOfCells="1">'
  is <(array Points f8) '0 0 0 2 0 0 0 2 0'
  is <(array u f8) '0.5 0 0 2.5 0 0 0.5 2 0'
  is <(array "$escaped" f8) 7
  is <(array connectivity d4; array offsets d4; array types u1) '0 1 2' 3 5

  # The triangle is 4,480 units a side, so its 20 bands are trapezia that are 224 wide.
  has f.svg ">$escaped</text>"
  grep -oP 'stroke="#\w+" d="M\d+ \d+\K[^z]*' f.svg | tr l ' ' |
    awk '{ x = y = twice = 0
           for (i = 1; i < NF; i += 2) { twice += x * $(i + 1) - y * $i; x += $i; y += $(i + 1) }
           print -twice / 2 }' >areas
  cmp areas <(for band in {0..19}; do echo $((224 * (4368 - 224 * band))); done) ||
    fail "the bands have the areas $(xargs <areas)"
}

run_tests
