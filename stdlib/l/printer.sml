(* Abstract syntax as text, with no more parentheses than it needs. *)
signature INTERNAL_L_PRINTER =
sig
  val expression : InternalLSyntax.expression -> string

  (* A line for each statement and closing word, indented, with the place of its statement. *)
  val lines : InternalLSyntax.item list -> {text : string, place : InternalLSyntax.place} list
  val items : InternalLSyntax.item list -> string
end

structure InternalLPrinter :> INTERNAL_L_PRINTER =
struct
  open InternalLSyntax

  fun spelling (table, thing) = #1 (valOf (List.find (fn (_, each) => each = thing) table))

  (* The pieces of a term that must have at least that precedence, ahead of `rest`. *)
  fun pieces (least, term) rest =
    let
      fun group (precedence, write) =
        if precedence < least then "(" :: write (")" :: rest) else write rest
      fun text piece rest = piece :: rest
    in
      case term of
        Number n =>
          (if n < 0 then "0x" ^ Word32.toString (Word32.fromInt n) else Int.toString n) :: rest
      | Variable (_, name) => name :: rest
      | Unary (operator, operand) =>
          group (unaryPrecedence,
                 text (spelling (unaries, operator)) o pieces (unaryPrecedence + 1, operand))
      | Binary (_, operator, left, right) =>
          let
            val (mark, _, precedence) = valOf (List.find (fn row => #2 row = operator) binaries)
            val between = if operator = Comma then ", " else " " ^ mark ^ " "
          in
            group (precedence,
                   pieces (precedence, left) o text between o pieces (precedence + 1, right))
          end
      | Conditional (test, yes, no) =>
          group (conditionalPrecedence,
                 pieces (conditionalPrecedence + 1, test) o text " ? " o pieces (0, yes) o
                 text " : " o pieces (conditionalPrecedence, no))
    end

  fun expression (term : expression) : string = concat (pieces (0, term) [])

  fun block (_, []) = []
    | block (margin, first :: others) =
        item (margin, first, if null others then "" else ";") @ block (margin, others)

  and item (margin, subject, ending) =
    let
      fun line (place, text) = [{text = margin ^ text, place = place}]
      fun inner items = block (margin ^ "  ", items)
      fun last (place, text) = line (place, text ^ ending)
      fun opening (keyword, test) = keyword ^ " " ^ expression test ^ " do"
      fun compound (place, head, body, otherwise) =
        line (place, head) @ inner body @
        (case otherwise of
           SOME other => line (place, "elsewhere") @ inner (map Statement other)
         | NONE => []) @
        last (place, "end")
    in
      case subject of
        Statement (place, Assign (name, value)) => last (place, name ^ " := " ^ expression value)
      | Statement (place, Shift (name, direction)) =>
          last (place, "shift " ^ name ^ " along " ^ spelling (directions, direction))
      | Statement (place, While (test, body)) =>
          compound (place, opening ("while", test), map Statement body, NONE)
      | Statement (place, Where (test, body, otherwise)) =>
          compound (place, opening ("where", test), map Statement body, otherwise)
      | Statement (place, PluralWhile (test, body)) =>
          compound (place, opening ("plural while", test), map Statement body, NONE)
      | Statement (place, Break) => last (place, "break")
      | Statement (place, Continue) => last (place, "continue")
      | Begin (place, body, otherwise) => compound (place, "begin", body, otherwise)
      | Loop (place, test, body, turn) =>
          (case turn of
             SOME left => line (place, "turn") @ inner left @ line (place, "end;")
           | NONE => []) @
          compound (place, opening ("again while", test), map Statement body, NONE)
    end

  fun lines (remaining : item list) : {text : string, place : place} list = block ("", remaining)
  fun items (remaining : item list) : string =
    concat (map (fn {text, ...} => text ^ "\n") (lines remaining))
end
