#include <catch2/catch.hpp>

#include "tests/unit/lang/front_fixture.hpp"

namespace paraml::front::test {

TEST_CASE("the Definition's lexical structure") {
  accepts(R"sml(
    (* a (* nested *) comment *) val x = 1
    (*) still a comment *) val x = 1
    val x' = 1 val x_1'' = x'
    val !%&$#+-/:<=>?@\~`^|* = 1
    val x = (0x1F, ~0x1f, 0w10, 0wxFF, 1e3, 1E~3, ~1.5e10, 007)
    val x = "\a\b\t\n\v\f\r\"\\ \^A \065 \u0041 \   \"
    val x = #"\   \a"
    fun f w x = w val w = 1 val y = f 0w
    val x = {1 = 1, 2 = 2, 10 = 3, a = 4, + = 5}
  )sml");
  rejects(R"sml(
    (* open (* twice *)  ==> never closed
    val x = "open  ==> not closed
    val x = "\q"  ==> unknown escape
    val x = "\256"  ==> beyond 255
    val x = "\u0100"  ==> beyond 255
    val x = "\12"  ==> needs 3 digits
    val x = "\ a\"  ==> only white space
    val x = #"ab"  ==> exactly one byte
    val x = #""  ==> exactly one byte
    val x = 1.  ==> unexpected character
    val x = “a”  ==> curly quote
    val é = 1  ==> byte 0xC3
    val x = S.val  ==> reserved
    val x = {0 = 1}  ==> expected a label
    val x = {01 = 1}  ==> expected a label
    val x = _prim "AddInt" : int * int -> int  ==> expected an expression
  )sml");
}

TEST_CASE("the Definition's fixity") {
  accepts(R"sml(
    infix 5 ++ fun a ++ b = a val x : int = 1 ++ "a" ++ ()
    infixr 5 ++ fun a ++ b = b val x : unit = 1 ++ "a" ++ ()
    infix ++ fun (a ++ b) c = c val x : int = (op ++ (1, 2)) 3
    infix ++ fun (a, 0) ++ (c, d) = a | _ ++ _ = 1
    infix ++ fun op ++ (a, b) = a nonfix ++ val x = ++ (1, 2)
    val x = let infix f in 1 end fun f x = x
    local infix f in end fun f x = x
    local in infix f end fun a f b = a
    structure S = struct infix f end open S fun f x = x
    infix 3 C datatype t = op C of int * int fun f (a C b) = a
    infix 3 C datatype t = C of int * int val f = fn op C p => p
    val eq = op = val x = eq (1, 2)
    infix 0 a b c infixr 9 d nonfix a b
  )sml");
  rejects(R"sml(
    infix 5 a infixr 5 b fun x a y = x fun x b y = x val z = 1 a 2 b 3  ==> opposite directions
    infix 10 f  ==> precedence from 0 to 9
    infix f fun f x = x  ==> is infix
    infix f val f = 1  ==> is infix
    val x = +  ==> is infix
    fun x y z = 1 | x y = 2  ==> number of arguments
    fun f 0 = 1 | g n = 2  ==> the first defines `f`
    fun f = 1  ==> expected a pattern
    fun (f x) y = 1  ==> name of its function
  )sml");
}

TEST_CASE("the Definition's phrases") {
  accepts(R"sml(
    ;;; val x = 1;; x; 2; val y = it
    val x = let val a = 1; val b = 2; in a; b end
    val x = let in 1 end
    val x = true andalso if true then false else true orelse raise Match
    val x = 1 : int : int handle Match => 2 | _ => 3
    val x = while false do 1
    val x = fn {a, b = c, d : int, e as (_, _), f : int as g, ...}
      : {a : int, b : int, d : int, e : int * int, f : int, z : int} => a
    val x = fn a :: b as c => 1 | _ => 2
    val x = fn (a : int list as [b]) => 1 | _ => 2
    val x : {} = () val y : {1 : int, 2 : int} = (1, 2) val z : {1 : int} = {1 = 1}
    val rec rec f = fn x => x and rec g = fn x => f x
    val x = 1 and rec f = fn () => f ()
    val rec f as g : int -> int = (fn x => g x) : int -> int
    val rec _ = fn x => x
    fun f x : int = x and g y : string = y
    type ('a, 'b) t = 'a * 'b -> 'a and u = int val x : (int, u) t list list = []
    datatype t = A fun A x = x val y = A 1
  )sml");
  rejects(R"sml(
    val x = 1 2 +  ==> expected an expression
    val x = 1 + if true then 1 else 2  ==> needs parentheses
    val x = if true then 1  ==> `else` for the `if`
    val x = (1, 2  ==> `)` for the `(`
    val x = let val y = 1 in y  ==> `end` for the `let`
    val x = [1, 2,]  ==> expected an expression
    val x = (1; 2, 3)  ==> expected `)`
    1 val x = 2  ==> `;` after an expression
    val x = let structure S = struct end in 1 end  ==> only at top level and in structures
    structure S = struct signature T = sig end end  ==> only at top level
    local functor F () = struct end in end  ==> only at top level
    val x = fn (1 as y) => y  ==> before `as`
    val x = fn {..., a} => a  ==> expected `}`
    type t = (int, int)  ==> expected the name of a type
    structure + = struct end  ==> name of a structure
  )sml");
}

TEST_CASE("the Definition's syntactic restrictions") {
  rejects(R"sml(
    val x = {a = 1, a = 2}  ==> duplicate label
    type t = {a : int, a : int}  ==> duplicate label
    val f = fn {a, a = b} => 1  ==> duplicate label
    val f = fn (x, x) => 1  ==> duplicate variable
    fun f x x = 1  ==> duplicate variable
    val f = fn x as x => 1  ==> duplicate variable
    val x = 1 and x = 2  ==> duplicate variable
    fun f x = 1 and f y = 2  ==> duplicate variable
    type t = int and t = int  ==> duplicate type
    datatype t = A withtype t = int  ==> duplicate type
    datatype t = A and u = A  ==> duplicate constructor
    exception E and E  ==> duplicate exception
    type ('a, 'a) t = int  ==> duplicate type variable
    structure A = struct end and A = struct end  ==> duplicate structure
    signature A = sig end and A = sig end  ==> duplicate signature
    functor F () = struct end and F () = struct end  ==> duplicate functor
    datatype t = true  ==> new meaning
    datatype t = op ::  ==> new meaning
    exception nil  ==> new meaning
    fun ref x = x  ==> new meaning
    val op = = 1  ==> new meaning
    signature S = sig val true : bool end  ==> new meaning
    datatype t = it  ==> cannot be a constructor
    exception it  ==> cannot be a constructor
    val f = fn 1.0 => 1  ==> real constant
    val rec f = 1  ==> only an `fn`
    val rec (f, g) = fn x => x  ==> cannot match
    type t = 'a list  ==> unbound type variable
    datatype t = A of 'a  ==> unbound type variable
    exception E of 'a  ==> unbound type variable
  )sml");
}

}  // namespace paraml::front::test
