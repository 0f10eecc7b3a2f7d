// A wedge of 10 degrees that starts at the origin, for Gmsh. Set with -setnumber:
//   form   0: triangles and quadrilaterals
//          1: those extruded, to prisms and hexahedra
//          2: the same, but with tetrahedra and pyramids in place of the prisms
//   unit   the length of the wedge along x
DefineConstant[form = 0, unit = 1];
size = (form == 2 ? 0.04 : 0.025) * unit;
slope = Tan(Pi / 18);

Point(1) = {-0.2 * unit, 0, 0, size};
Point(2) = {0, 0, 0, size};
Point(3) = {unit, slope * unit, 0, size};
Point(4) = {unit, 1.1 * unit, 0, size};
Point(5) = {0, 1.1 * unit, 0, size};
Point(6) = {-0.2 * unit, 1.1 * unit, 0, size};
Point(7) = {0.6 * unit, 0.6 * slope * unit, 0, size};
Point(8) = {0.6 * unit, 1.1 * unit, 0, size};
Line(1) = {1, 2};
Line(2) = {2, 7};
Line(3) = {7, 3};
Line(4) = {3, 4};
Line(5) = {4, 8};
Line(6) = {8, 5};
Line(7) = {5, 6};
Line(8) = {6, 1};
Line(9) = {7, 8};
Curve Loop(1) = {1, 2, 9, 6, 7, 8};
Curve Loop(2) = {3, 4, 5, -9};
Plane Surface(1) = {1};
Plane Surface(2) = {2};
Recombine Surface{1};

If (form == 0)
  Physical Curve("wall") = {1, 2, 3};
  Physical Curve("far") = {4:8};
  Physical Surface("gas") = {1, 2};
Else
  // Each list holds the far side, the volume, and then a surface for each curve of the loop.
  front[] = Extrude {0, 0, 2 * size} { Surface{1}; Layers{2}; Recombine; };
  If (form == 1)
    rear[] = Extrude {0, 0, 2 * size} { Surface{2}; Layers{2}; Recombine; };
  Else
    rear[] = Extrude {0, 0, 2 * size} { Surface{2}; };
  EndIf
  Physical Surface("wall") = {front[2], front[3], rear[2], 1, 2, front[0], rear[0]};
  Physical Surface("far") = {front[5], front[6], front[7], rear[3], rear[4]};
  Physical Volume("gas") = {front[1], rear[1]};
EndIf
