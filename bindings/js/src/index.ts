// Sunder for browsers, workers and Node. Space is right-handed with Y up, and angles are radians.
export { init, memorySize, version, type InitDef, type WasmSource } from './init.js';
export { SunderError, type ErrorCode } from './error.js';
export type { NativeObject } from './native-object.js';
export { noIndex, type Bytes, type Points2, type Points3, type Transform } from './codecs.js';
export { quatFromAxisAngle, transform2dFrom, transformFrom } from './transform.js';
export type {
    Bounds,
    Bounds2d,
    Bounds3i,
    Quat,
    Transform2d,
    Vec2,
    Vec2d,
    Vec2i,
    Vec3,
    Vec3d,
    Vec3i,
    Vec4,
} from './c.js';

// Meshes
export type { Channel, Mesh, MeshChanges, MeshDef, Morph } from './mesh-data.js';
export { computeNormals, convexHull, diagnoseMesh, makeMesh, meshBoneCount, meshBounds, meshMass } from './mesh.js';
export { poseMesh, splitMesh, transformMesh, type MeshSide } from './mesh.js';
export * from './primitives.js';
export type { Flaw, FlawKind, MassProperties, MeshDiagnosis, Pose, SplitMeshDef, SplitMode, Submesh } from './c.js';

// Flat shapes
export { Shape, type ShapeCollider, type StampDef } from './shape.js';
export type { Crossing, CutDef, EdgeKind, FillRule, Knife, LineSide, Location, ShapeColliderDef } from './c.js';
export type { ShapeDef, ShapeMass, ShatterPattern, ShatterShapeDef, SnipDef, SpriteDef, StampMode } from './c.js';
export * from './board.js';
export type { BoardAction, BoardCause, BoardDef, BoardEvent, BoardHit, BoardInfo } from './c.js';

// Solids
export * from './solid.js';
export type { Blade, OpenPolicy, PieceContact, PiecePoint, Plane, PlaneSide, SkinMode } from './c.js';
export type { SolidDef, SolidPieceDef } from './c.js';

// Hits and dents
export * from './body.js';
export * from './scene.js';
export * from './motion.js';
export type { Hittable } from './queries.js';
export type { Anchor, AnchorPlace, CastDef, ClosestDef, DentDef, Falloff, Hit, OverlapDef } from './c.js';
export type { Range, ScrapeDef, StepDef } from './c.js';

// Terrain
export { describeVox, readEdits, Terrain, writeEdit, type Debris, type DistanceField } from './terrain.js';
export type { TerrainSnapshot, TerrainView } from './terrain-view.js';
export * from './terrain-mesher.js';
export type { BrushShape, DetachDef, EditKind, EditReport, HeightMap, PaletteEntry, RemeshDef, SaveKind } from './c.js';
export type { Stratum, SurfaceColor, TerrainDef, TerrainEdit, TerrainLook, TerrainMaterial, TerrainSize } from './c.js';
export type { VoxDef, Voxel, VoxelArray, VoxInfo, VoxMaterial } from './c.js';
