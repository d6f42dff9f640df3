// The meshes beside this file come from Gmsh 4.8, each with -format msh22 and -format msh41:
//   plain     gmsh -2 square.geo -setnumber grouped 0
//   grouped   gmsh -2 square.geo
//   parted    gmsh -2 square.geo -part 3 -part_ghosts -save_parametric
//   bar       gmsh -3 bar.geo
DefineConstant[grouped = 1];
h = 0.25;
Point(1) = {0, 0, 0, h}; Point(2) = {1, 0, 0, h}; Point(3) = {1, 1, 0, h}; Point(4) = {0, 1, 0, h};
Point(5) = {3, 3, 0, h};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1, 2, 3, 4};
Plane Surface(1) = {1};
Reverse Surface{1};
If (grouped)
  Physical Point("origin") = {1, 5};
  Physical Curve("left side") = {-4};
  Physical Curve(7) = {1, 2, 3, 4};
  Physical Surface("plate") = {1};
  Physical Surface(7) = {1};
EndIf
