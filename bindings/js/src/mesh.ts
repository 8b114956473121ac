// Functions of meshes. None changes its input.
import * as c from './c.js';
import { get, index, matrix, number, points3, put, times, u32, type Points3, type Transform } from './codecs.js';
import { outputMesh, putMesh, readMesh, temporaryMesh, type Mesh, type MeshDef } from './mesh-data.js';
import { call, check, shared, wasm, workspace } from './runtime.js';

/** @internal */
export function madeMesh(make: (out: number) => number): Mesh {
    return call(() => readMesh(temporaryMesh(make)));
}

function changedMesh(mesh: MeshDef, change: (pointer: number) => number): Mesh {
    return call(() => {
        const pointer = putMesh(mesh);
        check(change(pointer));
        return readMesh(pointer);
    });
}

/** A checked copy, with indices, and with skin weights that sum to one. */
export function makeMesh(def: MeshDef): Mesh {
    return call(() => readMesh(putMesh(def)));
}

/** Moves the vertices with their normals, tangents and morphs. A mirror also reverses the triangles. */
export function transformMesh(mesh: MeshDef, transform: Transform): Mesh {
    return changedMesh(mesh, (pointer) => wasm.sunder_transform_mesh(pointer, put(matrix, transform, 'transform')));
}

/** The mesh with new normals. Triangles that meet at a sharper angle than `creaseAngle` keep a hard edge. */
export function computeNormals(mesh: MeshDef, creaseAngle = 1): Mesh {
    return changedMesh(mesh, (pointer) => wasm.sunder_compute_normals(pointer, number(creaseAngle, 'creaseAngle')));
}

/** The mesh frozen in a pose, with no skin and no morphs. */
export function poseMesh(mesh: MeshDef, pose: c.Pose): Mesh {
    return madeMesh((out) => wasm.sunder_pose_mesh(putMesh(mesh), put(c.Pose, pose, 'pose'), out));
}

/** The box around every position, unposed. */
export function meshBounds(mesh: MeshDef): c.Bounds {
    return call(() => get(c.Bounds, (out) => wasm.sunder_mesh_bounds(putMesh(mesh), out)));
}

/** The fewest matrices that a pose can have. */
export function meshBoneCount(mesh: MeshDef): number {
    return call(() => get(u32, (out) => wasm.sunder_mesh_bone_count(putMesh(mesh), out)));
}

/** Of the solid that a closed mesh bounds, at density one. */
export function meshMass(mesh: MeshDef): c.MassProperties {
    return call(() => get(c.MassProperties, (out) => wasm.sunder_mesh_mass_properties(putMesh(mesh), out)));
}

/** Says what is wrong with a mesh, and where. None of it prevents a cut. */
export function diagnoseMesh(mesh: MeshDef): c.MeshDiagnosis {
    return call(() => get(c.MeshDiagnosis, (out) => wasm.sunder_diagnose_mesh(putMesh(mesh), workspace(), out)));
}

/** A convex collider of at least 4 triangles, or of none if the points are flat. */
export function convexHull(points: Points3, maxTriangles = 255): Mesh {
    return call(() => {
        const { at, count } = points3.put(points, 'points');
        check(wasm.sunder_convex_hull(at, count, index(maxTriangles, 'maxTriangles'), outputMesh(), workspace()));
        return readMesh(outputMesh());
    });
}

export interface MeshSide {
    mesh: Mesh;
    side: c.LineSide;
}

const meshSides = shared((out) => wasm.sunder_make_mesh_side_list(out));

/** Splits the triangles of a flat mesh that a line crosses, and keeps the others as they are. */
export function splitMesh(mesh: MeshDef, def: c.SplitMeshDef): MeshSide[] {
    return call(() => {
        const sides = meshSides();
        check(wasm.sunder_split_mesh(putMesh(mesh), put(c.SplitMeshDef, def, 'def'), sides, workspace()));
        const count = get(u32, (out) => wasm.sunder_mesh_side_list_count(sides, out));
        return times(count, (i) => {
            const found = get(c.MeshSideView, (out) => wasm.sunder_mesh_side_list_get(sides, i, out));
            return { mesh: readMesh(found.mesh), side: found.side };
        });
    });
}
