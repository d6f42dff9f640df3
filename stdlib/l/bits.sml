(* Variables that only ever hold 0 or 1. They are stored as bytes, of which a vector instruction
   takes four times as many. *)
signature INTERNAL_L_BITS =
sig
  (* Takes those that start so, and gives those that stay so. *)
  val find : unit InternalLSyntax.Names.map * InternalLSyntax.statement list
             -> unit InternalLSyntax.Names.map
end

structure InternalLBits :> INTERNAL_L_BITS =
struct
  open InternalLSyntax

  fun isBit bits term =
    case term of
      Number n => n = 0 orelse n = 1
    | Variable (_, name) => Names.inDomain (bits, name)
    | Unary (operator, operand) => operator = Not orelse operator = Plus andalso isBit bits operand
    | Conditional (_, yes, no) => isBit bits yes andalso isBit bits no
    | Binary (_, operator, left, right) =>
        case (operator, left) of
          (BitAnd, _) => isBit bits right orelse isBit bits left
        | (Comma, _) => isBit bits right
        | (Subtract, Number 1) => isBit bits right
        | (Subtract, _) => false
        | (Add, _) => false
        | (ShiftLeft, _) => false
        | (ShiftRight, _) => isBit bits left
        | (Divide, _) => false
        | (Remainder, _) => isBit bits left
        | (Multiply, _) => isBit bits left andalso isBit bits right
        | (BitOr, _) => isBit bits left andalso isBit bits right
        | (BitXor, _) => isBit bits left andalso isBit bits right
        | _ => true

  fun find (first : unit Names.map, statements : statement list) : unit Names.map =
    let
      val shifted =
        foldActions (fn (Shift (name, _), found) => Names.insert (found, name, ())
                      | (_, found) => found)
                    Names.empty statements

      (* A copy that is shifted costs nothing, if it is stored as its source is. *)
      fun heed (Assign (name, term), bits) =
            (case (Names.inDomain (bits, name), term) of
               (true, _) => if isBit bits term then bits else forget (bits, name)
             | (false, Variable (_, source)) =>
                 if Names.inDomain (shifted, name) then forget (bits, source) else bits
             | _ => bits)
        | heed (_, bits) = bits
      fun settle bits =
        let val left = foldActions heed bits statements
        in if Names.numItems left = Names.numItems bits then bits else settle left
        end
    in
      settle first
    end
end
