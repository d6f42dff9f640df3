structure FiniteElement :> FINITE_ELEMENT =
struct
  structure Mesh = InternalMesh
  structure Field = InternalField

  exception Invalid = InternalMeshData.Invalid
  exception NotConverged = InternalAssembly.NotConverged

  type equation = InternalAssembly.equation
  open InternalEquations InternalConditions InternalSolver
end
