/* Life on the torus, from a random start. compare.sh puts `GENERATIONS := N;` ahead of this. */
H := POSITION * 0x9E3779B1;
H := (H ^ H >> 15) * 0x85EBCA6B;
ALIVE := (H >> 13 & 3) == 0;

while T < GENERATIONS do
  N := ALIVE; shift N along south;
  S := ALIVE; shift S along north;
  E := ALIVE; shift E along west;
  W := ALIVE; shift W along east;
  NE := N; shift NE along west;
  NW := N; shift NW along east;
  SE := S; shift SE along west;
  SW := S; shift SW along east;
  AROUND := N + S + E + W + NE + NW + SE + SW;
  ALIVE := AROUND == 3 || ALIVE && AROUND == 2;
  T := T + 1
end
