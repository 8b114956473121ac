import * as c from './c.js';
import { get, getArray, i32s, index, put, times, u32 } from './codecs.js';
import { putMesh, readMesh, type Mesh, type MeshDef } from './mesh-data.js';
import { Made, make, NativeObject, need } from './native-object.js';
import { call, check, shared, wasm, workspace } from './runtime.js';

/** A point of a mesh's surface. A `Hit` and an `AnchorPlace` are such points. */
export interface SurfacePoint {
    triangle: number;
    /** The weights of the triangle's three corners. */
    barycentrics: c.Vec3;
}

/** What slices, swings and shatters share. Everything is in the space of the solid's mesh, after any pose. */
export interface SolidCutDef {
    /** How the pieces are finished. */
    pieces?: c.SolidPieceDef;
    /** The pose in which a skinned or morphed solid is cut. */
    pose?: c.Pose;
    /** Points of the solid's surface, such as those of anchors, to find again among the pieces. */
    carry?: readonly SurfacePoint[];
}

export interface SliceDef extends c.SliceDef, SolidCutDef {}
export interface ShatterSolidDef extends c.ShatterSolidDef, SolidCutDef {}
export interface SwingDef extends c.SwingDef, SolidCutDef {}

export interface SolidPiece {
    /** Ready for the next cut, and yours to dispose of. */
    solid: Solid;
    mesh: Mesh;
    /** A convex hull, in the pose of the cut. It is empty for a flat piece, or if none was asked for. */
    collider: Mesh;
    /** In the pose of the cut. */
    mass: c.MassProperties;
    side: c.PlaneSide;
    /** Those that move more of its surface than of any other piece's. */
    bones: number[];
}

export interface SolidPieces {
    /** False for a miss. A slice's one piece is then a copy of the solid; a swing has none. */
    cut: boolean;
    pieces: SolidPiece[];
    /** The faces over which the pieces of a shatter touch. */
    contacts: c.PieceContact[];
    /** The bones that belong to another piece than their parents do. */
    severedJoints: number[];
    /** Where each point of `carry` went, if there are pieces. */
    carried: c.PiecePoint[];
}

export interface SwingStep extends c.SwingStep, SolidPieces {}

const solidPieces = shared((out) => wasm.sunder_make_solid_pieces(out));

/** A mesh that knows how its triangles hang together. No operation changes one. */
export class Solid extends NativeObject {
    /** Checks and prepares a mesh. Vertices and triangles keep their indices, and patches come after them. */
    constructor(mesh: MeshDef, def?: c.SolidDef);
    /** @internal */
    constructor(made: Made);
    constructor(mesh: MeshDef | Made, def: c.SolidDef = {}) {
        const made =
            mesh instanceof Made
                ? mesh
                : make((out) => wasm.sunder_make_solid(putMesh(mesh), put(c.SolidDef, def, 'def'), out));
        super('Solid', made, wasm.sunder_solid_destroy);
    }

    clone(): Solid {
        return new Solid(make((out) => wasm.sunder_solid_clone(this.pointer, out)));
    }

    getMesh(): Mesh {
        return call(() => readMesh(get(u32, (out) => wasm.sunder_solid_mesh(this.pointer, out))));
    }

    /** For each triangle, the one that it is a part of in the first solid. `noIndex` marks caps. */
    getSourceTriangles(): Int32Array<ArrayBuffer> {
        return call(() =>
            getArray(i32s, (items, count) => wasm.sunder_solid_source_triangles(this.pointer, items, count)),
        );
    }

    slice(def: SliceDef): SolidPieces {
        return call(() => {
            const options = put(c.SliceDef, def, 'def');
            check(wasm.sunder_slice_solid(this.pointer, options, ...putCut(def), solidPieces(), workspace()));
            return takePieces(this, def);
        });
    }

    /** The same definition gives the same pieces. */
    shatter(def: ShatterSolidDef = {}): SolidPieces {
        return call(() => {
            const options = put(c.ShatterSolidDef, def, 'def');
            check(wasm.sunder_shatter_solid(this.pointer, options, ...putCut(def), 0, solidPieces(), workspace()));
            return takePieces(this, def);
        });
    }
}

/** Follows one blade through one solid from frame to frame, and cuts where it has passed. */
export class Swing extends NativeObject {
    constructor() {
        super(
            'Swing',
            make((out) => wasm.sunder_make_swing(out)),
            wasm.sunder_swing_destroy,
        );
    }

    /** Moves the blade; the first call only places it. There are no pieces until the sweep clears a section. */
    advance(solid: Solid, def: SwingDef): SwingStep {
        return call(() => {
            const target = need(solid, Solid, 'solid', 'a Solid').pointer;
            const options = [put(c.SwingDef, def, 'def'), ...putCut(def)] as const;
            const step = get(c.SwingStep, (out) =>
                wasm.sunder_swing_advance(this.pointer, target, ...options, solidPieces(), workspace(), out),
            );
            return { ...step, ...takePieces(solid, def) };
        });
    }

    /** Forgets where the blade was, as after a teleport. */
    reset(): void {
        call(() => check(wasm.sunder_swing_reset(this.pointer)));
    }
}

function putCut(def: SolidCutDef): [pieceDef: number, pose: number] {
    return [def.pieces === undefined ? 0 : put(c.SolidPieceDef, def.pieces, 'pieces'), putPose(def)];
}

function putPose({ pose }: SolidCutDef): number {
    return pose === undefined ? 0 : put(c.Pose, pose, 'pose');
}

function takePieces(solid: Solid, def: SolidCutDef): SolidPieces {
    const list = solidPieces();
    const { count, cut, contacts, severedJoints } = get(c.SolidPiecesView, (out) =>
        wasm.sunder_solid_pieces_describe(list, out),
    );
    // This reads the pieces' solids, so it comes before they are taken.
    const carried = count > 0 && def.carry ? carryPoints(solid, def.carry, putPose(def)) : [];
    return { cut, pieces: times(count, takePiece), contacts, severedJoints, carried };
}

function carryPoints(solid: Solid, points: readonly SurfacePoint[], pose: number): c.PiecePoint[] {
    return points.map(({ triangle, barycentrics }) => {
        const point = [index(triangle, 'triangle'), put(c.Vec3, barycentrics, 'barycentrics')] as const;
        return get(c.PiecePoint, (out) => wasm.sunder_carry_point(solid.pointer, ...point, solidPieces(), pose, out));
    });
}

function takePiece(i: number): SolidPiece {
    const list = solidPieces();
    const piece = get(c.SolidPieceView, (out) => wasm.sunder_solid_pieces_get(list, i, out));
    return {
        mesh: readMesh(piece.mesh),
        collider: readMesh(piece.collider),
        mass: piece.mass,
        side: piece.side,
        bones: piece.bones,
        solid: new Solid(make((out) => wasm.sunder_solid_pieces_take(list, i, out))),
    };
}
