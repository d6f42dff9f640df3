SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1};
Box(2) = {1, 0, 0, 1, 1, 1};
Coherence;
MeshSize{PointsOf{Volume{:};}} = 2;
Physical Volume("copper") = {1};
Physical Volume("all") = {1, 2};
Physical Surface("cold") = {1};
Physical Surface("hot") = {7};
