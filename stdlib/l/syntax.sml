(* The abstract syntax of L: see docs/l.md. *)
structure InternalLSyntax =
struct
  (* A token's line and column, counted from 1, and its bytes in the text: first .. after - 1. *)
  type place = {line : int, column : int, first : int, after : int}

  exception Error of {place : place, message : string}
  exception DivisionByZero of {place : place, element : int, row : int, col : int}

  fun describeDivision {place = _ : place, element : int, row : int, col : int} : string =
    "division by zero at element " ^ Int.toString element ^ " (row " ^ Int.toString row ^
    ", column " ^ Int.toString col ^ ")"

  datatype unary = Plus | Negate | Not | Complement

  datatype binary =
      Multiply | Divide | Remainder | Add | Subtract | ShiftLeft | ShiftRight
    | Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual
    | BitAnd | BitXor | BitOr | AndAlso | OrElse | Comma

  (* A Number is from -2^31 to 2^31 - 1. *)
  datatype expression =
      Number of int
    | Variable of place * string
    | Unary of unary * expression
    | Binary of place * binary * expression * expression
    | Conditional of expression * expression * expression

  datatype direction = North | South | East | West

  (* A statement's place is that of its first word. *)
  datatype action =
      Assign of string * expression
    | Shift of string * direction
    | While of expression * statement list
    | Where of expression * statement list * statement list option
    | PluralWhile of expression * statement list
    | Break
    | Continue
  withtype statement = place * action

  (* The variables are POSITION, and then the others in the order of their first mention. *)
  type program = {statements : statement list, variables : string list}

  (* What remains of a program that is being stepped is a list of items. Begin is a `where` that has
     been entered, and Loop a `plural while`, with what remains of its turn if it is in one. *)
  datatype item =
      Statement of statement
    | Begin of place * item list * statement list option
    | Loop of place * expression * statement list * item list option

  val position = "POSITION"
  val activity = "ACTIF"

  val unaries = [("+", Plus), ("-", Negate), ("!", Not), ("~", Complement)]

  (* With C's precedences. All associate to the left. *)
  val binaries =
    [(",", Comma, 1), ("||", OrElse, 3), ("&&", AndAlso, 4), ("|", BitOr, 5), ("^", BitXor, 6),
     ("&", BitAnd, 7), ("==", Equal, 8), ("!=", NotEqual, 8), ("<", Less, 9), ("<=", LessEqual, 9),
     (">", Greater, 9), (">=", GreaterEqual, 9), ("<<", ShiftLeft, 10), (">>", ShiftRight, 10),
     ("+", Add, 11), ("-", Subtract, 11), ("*", Multiply, 12), ("/", Divide, 12),
     ("%", Remainder, 12)]
  val conditionalPrecedence = 2
  val unaryPrecedence = 13

  val directions = [("north", North), ("south", South), ("east", East), ("west", West)]

  (* Where an element's new value comes from, when values move in that direction. *)
  fun origin (North : direction) : {down : int, right : int} = {down = 1, right = 0}
    | origin South = {down = ~1, right = 0}
    | origin East = {down = 0, right = ~1}
    | origin West = {down = 0, right = 1}

  fun inside (While (_, body) : action) : statement list = body
    | inside (PluralWhile (_, body)) = body
    | inside (Where (_, body, otherwise)) = body @ getOpt (otherwise, [])
    | inside _ = []

  (* Over the actions of statements at any depth. *)
  fun foldActions (f : action * 'a -> 'a) : 'a -> statement list -> 'a =
    foldl (fn ((_, action), sofar) => foldActions f (f (action, sofar)) (inside action))

  (* The low 32 bits, as a signed number. *)
  fun wrap (bits : word) : int = Word32.toIntX (Word32.fromLarge (Word.toLarge bits))

  structure Names = RedBlackMapFn (type ord_key = string val compare = String.compare)

  fun forget (table : 'a Names.map, name : string) : 'a Names.map =
    if Names.inDomain (table, name) then #1 (Names.remove (table, name)) else table
end
