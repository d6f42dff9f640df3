/* Twelve generations of Conway's Life on the torus, which move a glider three squares south-east.

   paraml run --grid 8x8 --load ALIVE=examples/glider.csv --show ALIVE examples/life.l */

while GENERATION < 12 do
  /* A copy goes round the eight neighbours. */
  X := ALIVE;
  shift X along north; AROUND := X;
  shift X along east;  AROUND := AROUND + X;
  shift X along south; AROUND := AROUND + X;
  shift X along south; AROUND := AROUND + X;
  shift X along west;  AROUND := AROUND + X;
  shift X along west;  AROUND := AROUND + X;
  shift X along north; AROUND := AROUND + X;
  shift X along north; AROUND := AROUND + X;
  ALIVE := AROUND == 3 || ALIVE && AROUND == 2;
  GENERATION := GENERATION + 1
end
