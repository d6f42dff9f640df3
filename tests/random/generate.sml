(* Prints a well-typed program that ends, chosen by the seed on the command line. Its output depends
   on every value that it computes and on the order of its effects, so any two ways of running it
   must agree. *)

val state = ref (Word.fromInt (valOf (Int.fromString (List.last (CommandLine.arguments ())))))
fun below n =
  (state := !state * 0wx2545F4914F6CDD1D + 0wx14057B7EF767814F;
   Word.toInt (Word.>> (!state, 0w33)) mod n)
fun pick options = List.nth (options, below (length options))
fun choose thunks = pick thunks ()

val names = ref 0
fun fresh prefix = (names := !names + 1; prefix ^ Int.toString (!names))
fun paren parts = "(" ^ String.concatWith " " parts ^ ")"
fun tuple parts = "(" ^ String.concatWith ", " parts ^ ")"
fun small () = Int.toString (below 12 - 3)

datatype ty =
    Int | Real | Raw | Bool | Tuple of ty list | List of ty | Option of ty | Shape of ty
  | Ref of ty | Array of ty | Arrow of ty * ty

fun anyType 0 = pick [Int, Int, Int, Real, Real, Raw, Bool]
  | anyType depth =
      let fun inner () = anyType (depth - 1)
          fun fields count = Tuple (List.tabulate (count, fn _ => inner ()))
      in choose [inner, inner, inner, fn () => fields (2 + below 2), fn () => fields (2 + below 2),
                 fn () => if depth = 1 then fields (2 + below 11) else inner (),
                 List o inner, Option o inner, Shape o inner, Ref o inner, Array o inner,
                 fn () => Arrow (inner (), inner ()), fn () => Arrow (inner (), inner ())]
      end

fun written Int = "int"
  | written Real = "real"
  | written Raw = "Word64.word"
  | written Bool = "bool"
  | written (Tuple parts) = "(" ^ String.concatWith " * " (map written parts) ^ ")"
  | written (List t) = written t ^ " list"
  | written (Option t) = written t ^ " option"
  | written (Shape t) = written t ^ " shape"
  | written (Ref t) = written t ^ " ref"
  | written (Array t) = written t ^ " array"
  | written (Arrow (a, b)) = paren [written a, "->", written b]

fun hasEquality Real = false
  | hasEquality (Arrow _) = false
  | hasEquality (Tuple parts) = List.all hasEquality parts
  | hasEquality (List t) = hasEquality t
  | hasEquality (Option t) = hasEquality t
  | hasEquality (Shape _) = false
  | hasEquality _ = true

(* An environment pairs types with expressions, so that a recursive call can be in it too. *)

fun pattern (Tuple parts) =
      if below 4 = 0 then variable (Tuple parts)
      else let val (texts, bound) = ListPair.unzip (map pattern parts)
           in (tuple texts, List.concat bound) end
  | pattern t = variable t
and variable t = let val x = fresh "x" in (paren [x, ":", written t], [(t, x)]) end

fun expr env depth t =
  let val known = List.filter (fn (u, _) => u = t) env
      val recent = List.take (known, Int.min (4, length known))
  in if not (null known) andalso (depth <= 0 orelse below 4 = 0) then
       #2 (pick (if below 3 = 0 then known else recent))
     else if depth <= 0 orelse below 3 = 0 then build env (depth - 1) t
     else if not (null env) andalso below 2 = 0 then use env (depth - 1) t
     else control env (depth - 1) t
  end

and build env depth t =
  let val e = expr env depth
      fun binary (u, operators) () = paren [e u, pick operators, e u]
      fun leafOr leaf options = if depth < 0 then leaf () else choose options
  in case t of
       Int => leafOr (fn () => if below 40 = 0 then "4611686018427387000" else small ())
                [binary (Int, ["+", "-", "*", "+", "-", "+", "-", "div", "mod"]),
                 fn () => digestOfWords env (pick ["Word8", "Word32", "Word"]),
                 fn () => paren ["note", e Int], fn () => digest env (anyType 1) e]
     | Real => leafOr (fn () => small () ^ ".5")
                 [binary (Real, ["+", "-", "*"]), fn () => paren ["real", e Int]]
     | Raw => leafOr (fn () => pick ["(0w2 : Word64.word)", "(0wxFEDCBA9876543210 : Word64.word)"])
                [binary (Raw, ["+", "-", "*"]), fn () => paren ["Word64.fromInt", e Int]]
     | Bool => leafOr (fn () => pick ["true", "false"])
                 [binary (Int, ["<", "=", ">=", "<>"]), binary (Real, ["<", ">="]),
                  binary (Bool, ["andalso", "orelse"]), fn () => paren ["not", e Bool],
                  fn () => let val u = anyType 2
                           val v = if hasEquality u then u else Raw
                           in choose [binary (v, ["="]), fn () => paren ["same", tuple [e v, e v]]]
                           end]
     | Tuple parts => tuple (map e parts)
     | List u => choose [fn () => paren ["[] :", written t], fn () => "[" ^ e u ^ ", " ^ e u ^ "]",
                         fn () => paren [e u, "::", e t]]
     | Option u => choose [fn () => paren ["NONE :", written t], fn () => paren ["SOME", e u]]
     | Shape u => choose [fn () => paren [pick ["Dot", "Blank"], ":", written t],
                          fn () => paren ["One", e u],
                          fn () => paren ["Two", tuple [e Real, e u]]]
     | Ref u => paren ["ref", e u]
     | Array u => paren ["Array.array", tuple ["3", e u]]
     | Arrow (a, b) =>
         let val (p, bound) = pattern a
         in paren ["fn", p, "=> (tick ();", expr (bound @ env) depth b, ")"] end
  end

and digestOfWords env name =
  let
    fun member f = name ^ "." ^ f
    fun words 0 =
          choose [fn () => paren [member "fromInt", expr env 0 Int],
                  fn () => paren [member "fromLarge", expr env 0 Raw]]
      | words depth =
          let fun part () = words (below depth)
              fun applied (fs, second) = paren [member (pick fs), tuple [part (), second]]
          in choose [fn () => paren [part (), pick ["+", "-", "*"], part ()],
                     fn () => applied (["xorb", "orb", "andb"], part ()),
                     fn () => applied (["<<", ">>", ">>", "~>>"], pick ["0w1", "0w3", "0w29"])]
          end
  in
    paren ["Word64.toInt (", member "toLarge", words 5, "mod 0w1009)"]
  end

(* Takes apart, calls or changes something in the environment. *)
and use env depth t =
  let val (u, x) = pick (List.take (env, Int.min (length env, 2 + below 30)))
      val e = expr env depth
      fun arm (prefix, v) =
        let val (p, bound) = pattern v in prefix p ^ " => " ^ expr (bound @ env) depth t end
      fun cases (subject, arms) = paren ["case", subject, "of", String.concatWith " | " arms]
      fun bind (v, value) = if v = t then value else cases (value, [arm (fn p => p, v)])
      fun after effect = paren [effect, ";", e t]
  in case u of
       Arrow (a, b) => bind (b, paren [x, e a])
     | Ref v => if below 2 = 0 then bind (v, paren ["!", x]) else after (paren [x, ":=", e v])
     | Array v =>
         if below 2 = 0 then bind (v, paren ["Array.sub", tuple [x, e Int ^ " mod 13 div 4"]])
         else after (paren ["Array.update", tuple [x, "1", e v]])
     | Option v => cases (x, ["NONE => " ^ e t, arm (fn p => "SOME " ^ p, v)])
     | List v =>
         choose [fn () => cases (x, [arm (fn p => p ^ " :: _", v), "[] => " ^ e t]),
                 fn () => paren [pick ["foldl", "foldr", "fold"], e (Arrow (Tuple [v, t], t)),
                                 e t, x]]
     | Shape v => cases (x, [arm (fn p => "Two " ^ p, Tuple [Real, v]), "Dot => " ^ e t,
                             arm (fn p => "One " ^ p, v), "_ => " ^ e t])
     | Int => let fun key i = Int.toString (i * i * i - 1) ^ " => " ^ e t
              in cases (x, List.tabulate (1 + below 5, key) @ ["_ => " ^ e t]) end
     | Bool => paren ["if", x, "then", e t, "else", e t]
     | _ => cases (x, [arm (fn p => p, u)])
  end

and control env depth t =
  let val e = expr env depth
      fun within () =
        let val (text, bound) = declaration env depth
        in paren ["let", text, "in", expr (bound @ env) depth t, "end"] end
  in choose [within, within, within, within,
             fn () => paren ["if", e Bool, "then", e t, "else", e t],
             fn () => paren ["if", e Int, "mod 13 = 5 then raise Stop", e Real, "else", e t],
             fn () => paren [e t, "handle Stop r =>", expr ((Real, "r") :: env) depth t,
                             pick ["| Overflow =>", "| Div =>", "| _ =>"], e t],
             fn () => paren [pick ["twice", "thrice"], e (Arrow (t, t)), e t],
             fn () => paren ["#1 (swap", tuple [e (anyType 1), e t], ")"],
             fn () => let val i = fresh "i"
                      in paren ["let val", i, "= ref 0 in while !", i, "< 3 do (", i, ":= !", i,
                                "+ 1; note", expr ((Int, paren ["!", i]) :: env) depth Int, ");",
                                e t, "end"]
                      end,
             fn () => paren ["note", cellLoop env, ";", e t]]
  end

(* A loop that makes no call, on an array and a ref that may each have two names. *)
and cellLoop env =
  let
    fun array () = pick ["a", "b"]
    fun cell () = pick ["r", "s", "outer", "outer"]
    fun index () = pick ["0", "1", "i", "k", "k", "!r mod 4", "i div 2"]
    fun number 0 =
          choose [small, index, fn () => "!" ^ cell (),
                  fn () => paren ["Array.sub", tuple [array (), index ()]]]
      | number depth =
          paren [number (depth - 1), pick ["+", "-", "*", "mod 7 +", "div 3 -"], number (depth - 1)]
    fun action () =
      choose [fn () => cell () ^ " := " ^ number 1,
              fn () => "Array.update " ^ tuple [array (), index (), number 1],
              fn () => paren ["if", number 0, pick ["<", "<=", "="], number 0, "then", action (),
                              "else ()"]]
  in
    paren ["let val (a, r, k) = (Array.tabulate (4, note), ref 1,", expr env 0 Int, "mod 5)",
           "val (b, s) = if !trace mod 2 = 0 then (a, if k > 1 then r else outer) else (Array.array (3, 2), ref 2)",
           "fun loop (i, sum) = if i >= 3 then sum else (", action (), "; loop (i + 1, sum +",
           number 2, ")) in loop (0, 0) + !r + !s + !outer + Array.foldl mix 0 a end"]
  end

and declaration env depth =
  let val t = anyType 2
  in choose [fn () => let val (p, bound) = pattern t
                      in ("val " ^ p ^ " = " ^ expr env depth t, bound) end,
             fn () => functions env depth, fn () => polymorphic env depth]
  end

(* A group of functions that count down. Each takes the count apart or in a tuple. *)
and functions env depth =
  let val (argument, result) = (anyType 2, if below 3 = 0 then List (anyType 0) else anyType 1)
      val members = List.tabulate (pick [1, 1, 1, 2, 3], fn _ => (fresh "f", below 2 = 0))
      fun applied (f, curried) (n, x) = if curried then f ^ " " ^ n ^ " " ^ x else f ^ tuple [n, x]
      fun value n member =
        (Arrow (argument, result), paren ["fn y =>", applied member (n, "y")])
      fun define member =
        let val n = fresh "n"
            val (p, bound) = pattern argument
            val env = bound @ (Int, n) :: env
            val less = paren [n, "- 1"]
            fun again () = paren [applied (pick members) (less, expr env (depth - 1) argument)]
            val inner = map (value less) members @ env
            fun grown () =
              case result of
                List u => paren [expr env (depth - 1) u, "::", again ()]
              | _ => again ()
            val step = choose [again, grown, grown, fn () => expr inner depth result,
                               fn () => paren ["if", expr inner (depth - 1) Bool, "then", again (),
                                               "else", again ()]]
        in applied member (n, p) ^ " = (tick (); if " ^ n ^ " <= 0 then "
           ^ expr env (depth - 1) result ^ " else " ^ step ^ ")"
        end
  in ("fun " ^ String.concatWith "\nand " (map define members), map (value "3") members) end

and polymorphic env depth =
  let val f = fresh "p"
      fun instance _ = let val t = anyType 1 in (Arrow (Tuple [t, t], t), f) end
  in ("fun " ^ f ^ " (a, b) = if " ^ expr env depth Bool ^ " then a else hd [b, a]",
      List.tabulate (3, instance))
  end

(* An int that depends on all of a value. *)
and digest env t value =
  let fun all (u, list) =
        paren ["foldl (fn (v, h) => mix (h,", digest env u (fn _ => "v"), ")) 1", list]
      val x = value t
  in case t of
       Int => x
     | Real => paren ["hashReal", x]
     | Raw => paren ["Word64.toInt (", x, "mod 0w1009)"]
     | Bool => paren ["if", x, "then 1 else 0"]
     | Tuple parts =>
         let val xs = map (fn _ => fresh "d") parts
             val each = ListPair.map (fn (u, y) => digest env u (fn _ => y)) (parts, xs)
         in paren ["case", x, "of", tuple xs, "=> foldl mix 0 [", String.concatWith ", " each, "]"]
         end
     | List u => all (u, x)
     | Option u => all (u, paren ["case", x, "of SOME v => [v] | NONE => []"])
     | Shape u => all (u, paren ["contents", x])
     | Ref u => digest env u (fn _ => paren ["!", x])
     | Array u => all (u, paren ["Array.foldr op:: []", x])
     | Arrow (a, b) => digest env b (fn _ => paren [x, expr env 0 a])
  end

val prelude = "\
  \datatype 'a shape = Dot | One of 'a | Blank | Two of real * 'a\n\
  \exception Stop of real and Spent\n\
  \val (trace, ticks, outer) = (ref 0, ref 0, ref 3)\n\
  \fun mix (a, b) = (a mod 1000003 * 31 + b mod 1000003) mod 1000003\n\
  \fun note n = (trace := mix (!trace, n); n)\n\
  \fun tick () = (ticks := !ticks + 1; if !ticks > 300 then raise Spent else ())\n\
  \fun hashReal r = if abs r < 1E9 then floor (r * 8.0) else 7\n\
  \fun contents (One x) = [x] | contents (Two (_, x)) = [x, x] | contents _ = []\n\
  \fun twice f x = f (f x)\n\
  \fun thrice f = f o twice f\n\
  \fun swap (a, b) = (b, a)\n\
  \fun same (a, b) = a = b\n\
  \fun fold f z [] = z | fold f z (x :: xs) = f (x, fold f z xs)\n\
  \fun show f = (ticks := 0; outer := 3;\n\
  \              print ((Int.toString (f ()) handle e => exnName e) ^ \" \"\n\
  \                     ^ Int.toString (!trace) ^ \"\\n\"))\n"

(* Top-level values are only built, so that nothing raises outside `show`. *)
fun program (0, _) = ()
  | program (count, env) =
      let val t = anyType 2
          val (text, bound) =
            choose [fn () => functions env 3, fn () => polymorphic env 2,
                    fn () => let val (p, bound) = pattern t
                             in ("val " ^ p ^ " = " ^ build env ~1 t, bound) end]
          val env = bound @ env
      in print (text ^ "\nval () = show (fn () => " ^ digest env (anyType 2) (expr env 4) ^ ")\n");
         program (count - 1, env)
      end

val () = (print prelude; program (12, []))
