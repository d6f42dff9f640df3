(* Random programs of L, and their text. Some never end. *)
structure Programs =
struct
  datatype expression =
      Number of int
    | Variable of string
    | Unary of string * expression
    | Binary of expression * string * expression
    | Conditional of expression * expression * expression

  datatype statement =
      Assign of string * expression
    | Shift of string * string
    | While of expression * statement list
    | Where of expression * statement list * statement list option
    | PluralWhile of expression * statement list
    | Break
    | Continue

  val data = ["A", "B", "C", "D"]
  val counters = ["I", "J", "K"]
  val variables = "POSITION" :: data @ counters

  fun generate (below : int -> int) : statement list =
    let
      fun pick choices = List.nth (choices, below (length choices))
      fun number () =
        Number (if below 8 = 0 then pick [31, 32, 33, 65536, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]
                else below 7)
      fun leaf () =
        if below 3 = 0 then number ()
        else Variable (if below 4 = 0 then pick variables else pick ("POSITION" :: data))
      val operators =
        ["+", "+", "-", "*", "<<", ">>", "<", "<=", ">", ">=", "==", "!=", "&", "^", "|", "&&",
         "||", ","]

      fun expression 0 = leaf ()
        | expression depth =
            let fun part () = expression (below depth)
            in
              case below 24 of
                0 => Binary (part (), if below 4 = 0 then pick ["/", "%"] else "-", part ())
              | 1 => Binary (part (), pick ["/", "%"], Binary (part (), "|", Number 1))
              | 2 => Binary (part (), pick ["/", "%"], Number (1 + below 9))
              | 3 => Binary (part (), "%", Number (2 + below 3))
              | 4 => let val divisor = part ()
                     in Binary (divisor, "&&", Binary (part (), "/", divisor))
                     end
              | 5 => Conditional (part (), part (), part ())
              | 6 => Unary (pick ["-", "!", "~", "+"], part ())
              | 7 => Unary (pick ["-", "!", "~"], part ())
              | _ => Binary (part (), pick operators, part ())
            end
      fun test () = if below 2 = 0 then expression 3 else Binary (expression 3, "&", Number 1)

      fun block (depth, inLoop) =
        List.concat (List.tabulate (1 + below 4, fn _ => statements (depth, inLoop)))

      and loop (depth, make, inLoop) =
        let
          val name = List.nth (counters, depth - 1)
          val counter = Variable name
          val step = Assign (name, Binary (counter, "+", Number (1 + below 2)))
          val limit = if below 3 = 0 then Binary (expression 2, "&", Number 7) 
                      else Number (if below 8 = 0 then 33 else below 9)
          val bounded = Binary (counter, "<", limit)
          val body = block (depth - 1, inLoop)
        in
          (if below 6 = 0 then [] else [Assign (name, Number 0)]) @
          [make (if below 4 = 0 then Binary (bounded, "&&", test ()) else bounded,
                 if below 2 = 0 then step :: body else body @ [step])]
        end

      and statements (depth, inLoop) =
        case below (if depth = 0 then 8 else 14) of
          0 => [Shift (pick data, pick ["north", "south", "east", "west"])]
        | 1 => let val copy = pick data
               in [Assign (copy, leaf ()), Shift (copy, pick ["north", "south", "east", "west"])]
               end
        | 2 => if inLoop then [Where (test (), [pick [Break, Continue]], NONE)] else []
        | 3 => if below 8 > 0 then [] else if inLoop then [pick [Break, Continue]]
               else [Assign (pick variables, expression 2)]
        | 8 => [Where (test (), block (depth - 1, inLoop), NONE)]
        | 9 => [Where (test (), block (depth - 1, inLoop), SOME (block (depth - 1, inLoop)))]
        | 10 => loop (depth, While, inLoop)
        | 11 => loop (depth, While, inLoop)
        | 12 => loop (depth, PluralWhile, true)
        | 13 => loop (depth, PluralWhile, true)
        | _ => [Assign (pick data, expression 4)]
    in
      block (3, false) @ block (2, false)
    end

  fun expressionText term =
    case term of
      Number n => Int.toString n
    | Variable name => name
    | Unary (operator, operand) => "(" ^ operator ^ expressionText operand ^ ")"
    | Binary (left, operator, right) =>
        "(" ^ expressionText left ^ " " ^ operator ^ " " ^ expressionText right ^ ")"
    | Conditional (test, yes, no) =>
        "(" ^ expressionText test ^ " ? " ^ expressionText yes ^ " : " ^ expressionText no ^ ")"

  fun text statements = String.concatWith ";\n" (map statementText statements)
  and compound (keyword, test, body) =
    keyword ^ " " ^ expressionText test ^ " do\n" ^ body ^ "\nend"
  and statementText statement =
    case statement of
      Assign (name, term) => name ^ " := " ^ expressionText term
    | Shift (name, direction) => "shift " ^ name ^ " along " ^ direction
    | While (test, body) => compound ("while", test, text body)
    | PluralWhile (test, body) => compound ("plural while", test, text body)
    | Where (test, body, NONE) => compound ("where", test, text body)
    | Where (test, body, SOME other) =>
        compound ("where", test, text body ^ "\nelsewhere\n" ^ text other)
    | Break => "break"
    | Continue => "continue"
end
