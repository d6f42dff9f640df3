(* The language of the random programs, and its printer. *)
structure F = ForallN

datatype operator = Add | Subtract | Multiply | Div | Mod | Min | Less | Equal

(* Every value is an int, which an array keeps in its own kind. *)
datatype exp =
    Const of int
  | Index of int
  | Var of int
  | Binary of operator * exp * exp
  | Cond of exp * exp * exp
  | Read of int * exp list
  | ReadInClosure of int * exp list
  | Picky of exp                       (* a closure that raises for some values *)

type element = int * exp list

datatype statement =
    Assign of int * exp list * exp
  | Blend of element * element list    (* their sum modulo 1024, by operations that cannot fault *)
  | Declare of exp * statement         (* variables are numbered from the outermost *)
  | Set of int * exp
  | Seq of statement list
  | If of exp * statement * statement
  | While of exp * statement
  | For of exp * exp * statement
  | Break
  | Continue
  | WhileAny of exp * statement
  | Repeat of int * statement
  | Forall of F.range * statement

datatype kind = Int | Real | Int32 | Real32 | Bool
type program = {arrays : (kind * int list) list, ranges : F.range list, body : statement}

exception Refused
fun picky n = if n mod 23 = 7 then raise Refused else n div 2
fun initial (array, number) = (number * number * 7 + number * 3 + array * 13) mod 101
fun upTo (first, last) = List.tabulate (Int.max (0, last - first + 1), fn k => first + k)

fun number n = Int.toString n
fun call (name, parts) = name ^ " (" ^ String.concatWith ", " parts ^ ")"
fun showRange (first, last) = number first ^ " .. " ^ number last

fun showExp exp =
  case exp of
    Const n => number n
  | Index axis => "i" ^ number axis
  | Var variable => "v" ^ number variable
  | Binary (operator, a, b) =>
      call (case operator of
              Add => "add" | Subtract => "subtract" | Multiply => "multiply" | Div => "div"
            | Mod => "mod" | Min => "min" | Less => "less" | Equal => "equal",
            map showExp [a, b])
  | Cond (test, yes, no) => call ("cond", map showExp [test, yes, no])
  | Read (array, at) => call ("a" ^ number array, map showExp at)
  | ReadInClosure element => call ("closure", [showExp (Read element)])
  | Picky a => call ("picky", [showExp a])

fun showStatement indent statement =
  let
    fun line (head, bodies) =
      indent ^ head ^ "\n" ^ concat (map (showStatement (indent ^ "  ")) bodies)
  in
    line (case statement of
            Assign (array, at, value) => (showExp (Read (array, at)) ^ " := " ^ showExp value, [])
          | Blend (target, sources) =>
              (showExp (Read target) ^ " := " ^ call ("blend", map (showExp o Read) sources), [])
          | Declare (first, body) => ("var " ^ showExp first, [body])
          | Set (variable, value) => (showExp (Var variable) ^ " := " ^ showExp value, [])
          | Seq statements => ("seq", statements)
          | If (test, yes, no) => ("if " ^ showExp test, [yes, no])
          | While (test, body) => ("while " ^ showExp test, [body])
          | For (first, last, body) => (call ("for", map showExp [first, last]), [body])
          | Break => ("break", [])
          | Continue => ("continue", [])
          | WhileAny (test, body) => ("while any " ^ showExp test, [body])
          | Repeat (times, body) => ("repeat " ^ number times, [body])
          | Forall (range, body) => ("forall " ^ showRange range, [body]))
  end

fun show ({arrays, ranges, body} : program) : string =
  let
    fun showArray (kind, shape) =
      call (case kind of
              Int => "Int" | Real => "Real" | Int32 => "Int32" | Real32 => "Real32"
            | Bool => "Bool",
            map number shape)
  in
    call ("arrays", map showArray arrays) ^ "\n" ^ call ("sync", map showRange ranges) ^ "\n"
    ^ showStatement "  " body
  end
