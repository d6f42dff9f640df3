/* The connected component C of the point at row 10, column 3 of a 16 x 16 IMAGE. A wave spreads
   from that point, until a turn finds nothing new.

   paraml run --grid 16x16 --load IMAGE=examples/component.pbm --show C examples/component.l */

NEW := IMAGE && POSITION == 10 * 16 + 3;
while NEW do
  C := C || NEW;
  N := C; shift N along north;
  S := C; shift S along south;
  E := C; shift E along east;
  W := C; shift W along west;
  where IMAGE && !C do
    NEW := N || S || E || W
  elsewhere
    NEW := 0
  end
end
