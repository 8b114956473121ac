import * as c from './c.js';
import { bool, f64s, get, getArray, getList, index, put, times, u32 } from './codecs.js';
import { outputMesh, putMesh, readMesh, type Mesh, type MeshDef } from './mesh-data.js';
import { Made, make, NativeObject, need } from './native-object.js';
import { call, check, shared, wasm, workspace } from './runtime.js';

/** Give one tool: a `radius`, a `polygon` or another shape. */
export interface StampDef extends c.StampDef {
    tool?: Shape;
}

/** Each part is strictly convex, counter-clockwise, and relative to the centroid, as x and y in turn. */
export interface ShapeCollider {
    mass: c.ShapeMass;
    parts: Float32Array<ArrayBuffer>[];
    /** Parts too thin for a physics engine. They may be flat. */
    slivers: Float32Array<ArrayBuffer>[];
}

const firstList = shared((out) => wasm.sunder_make_shape_list(out));
const secondList = shared((out) => wasm.sunder_make_shape_list(out));

/**
 * Flat islands with holes. Outlines run counter-clockwise, each followed by its holes, which run clockwise.
 * An operation leaves the shape as it is, and returns new ones that are yours to dispose of.
 */
export class Shape extends NativeObject {
    constructor(def: c.ShapeDef);
    /** @internal */
    constructor(made: Made);
    constructor(def: c.ShapeDef | Made) {
        const made =
            def instanceof Made ? def : make((out) => wasm.sunder_make_shape(put(c.ShapeDef, def, 'def'), out));
        super('Shape', made, wasm.sunder_shape_destroy);
    }

    /** The area that a mesh covers in x and y. Its pieces take their z, attributes and materials from it. */
    static fromMesh(mesh: MeshDef): Shape {
        return new Shape(make((out) => wasm.sunder_make_mesh_shape(putMesh(mesh), out)));
    }

    /** The solid pixels of an image, with UVs for it. */
    static traceSprite(def: c.SpriteDef): Shape {
        return new Shape(make((out) => wasm.sunder_trace_sprite(put(c.SpriteDef, def, 'def'), out)));
    }

    /** Takes the overlap of two shapes out of both. */
    static snip(first: Shape, second: Shape, def: c.SnipDef = {}): { first: Shape[]; second: Shape[] } {
        return call(() => {
            const shapes = [shapePointer(first, 'first'), shapePointer(second, 'second')] as const;
            check(
                wasm.sunder_snip_shapes(...shapes, put(c.SnipDef, def, 'def'), firstList(), secondList(), workspace()),
            );
            return { first: readShapes(firstList()), second: readShapes(secondList()) };
        });
    }

    /** Shares the geometry, so it costs the same for any shape. */
    clone(): Shape {
        return cloneShape(this.pointer);
    }

    /** Your own number. A new piece has `noIndex`. */
    get id(): number {
        return this.#info().id;
    }

    set id(id: number) {
        call(() => check(wasm.sunder_shape_set_id(this.pointer, index(id, 'id'))));
    }

    /** The id of the shape that this piece came from. */
    get parent(): number {
        return this.#info().parent;
    }

    get ringCount(): number {
        return this.#info().ringCount;
    }

    /** The spacing of the grid on which its points lie. */
    get gridStep(): number {
        return this.#info().gridStep;
    }

    /** x and y in turn. The first point is not repeated. */
    getRing(ring: number): Float64Array<ArrayBuffer> {
        const which = index(ring, 'ring');
        return call(() =>
            getArray(f64s, (items, count) => wasm.sunder_shape_ring(this.pointer, which, items, count), 2),
        );
    }

    isHole(ring: number): boolean {
        return call(() => get(bool, (out) => wasm.sunder_shape_is_hole(this.pointer, index(ring, 'ring'), out)));
    }

    /** Of the edge from a point of a ring to the next. */
    getEdgeKind(ring: number, point: number): c.EdgeKind {
        const edge = [index(ring, 'ring'), index(point, 'point')] as const;
        return call(() => get(c.EdgeKind, (out) => wasm.sunder_shape_edge_kind(this.pointer, ...edge, out)));
    }

    getBounds(): c.Bounds2d {
        return call(() => get(c.Bounds2d, (out) => wasm.sunder_shape_bounds(this.pointer, out)));
    }

    getMass(): c.ShapeMass {
        return call(() => get(c.ShapeMass, (out) => wasm.sunder_shape_mass_properties(this.pointer, out)));
    }

    locate(point: c.Vec2d): c.Location {
        return call(() =>
            get(c.Location, (out) => wasm.sunder_shape_locate(this.pointer, put(c.Vec2d, point, 'point'), out)),
        );
    }

    /** Triangles whose positions are relative to `origin`. A rigid body wants its centroid. */
    triangulate(origin: c.Vec2d = { x: 0, y: 0 }): Mesh {
        return call(() => {
            check(
                wasm.sunder_triangulate_shape(this.pointer, put(c.Vec2d, origin, 'origin'), outputMesh(), workspace()),
            );
            return readMesh(outputMesh());
        });
    }

    getCollider(def: c.ShapeColliderDef = {}): ShapeCollider {
        return call(() => {
            const options = put(c.ShapeColliderDef, def, 'def');
            const { mass, parts, slivers } = get(c.ShapeColliderView, (out) =>
                wasm.sunder_shape_collider(this.pointer, options, workspace(), out),
            );
            return { mass, parts: parts.map(flatten), slivers: slivers.map(flatten) };
        });
    }

    /** Each connected part as a shape of its own. */
    getIslands(): Shape[] {
        return pieces((list) => wasm.sunder_shape_islands(this.pointer, list));
    }

    cut(def: c.CutDef): Shape[] {
        return pieces((list) => wasm.sunder_cut_shape(this.pointer, put(c.CutDef, def, 'def'), list, workspace()));
    }

    /** Where a knife would enter and leave, in order along it. */
    findCrossings(def: c.CutDef): c.Crossing[] {
        return call(() =>
            getList(c.Crossing, (items, count) =>
                wasm.sunder_find_crossings(this.pointer, put(c.CutDef, def, 'def'), workspace(), items, count),
            ),
        );
    }

    stamp(def: StampDef): Shape[] {
        return pieces((list) => {
            const options = put(c.StampDef, def, 'def');
            const tool = def.tool === undefined ? 0 : shapePointer(def.tool, 'tool');
            return wasm.sunder_stamp_shape(this.pointer, options, tool, list, workspace());
        });
    }

    shatter(def: c.ShatterShapeDef = {}): Shape[] {
        return pieces((list) =>
            wasm.sunder_shatter_shape(this.pointer, put(c.ShatterShapeDef, def, 'def'), list, workspace()),
        );
    }

    #info(): c.ShapeInfo {
        return call(() => get(c.ShapeInfo, (out) => wasm.sunder_shape_describe(this.pointer, out)));
    }
}

/** @internal */
export function shapePointer(shape: Shape, name: string): number {
    return need(shape, Shape, name, 'a Shape').pointer;
}

/** @internal */
export function cloneShape(pointer: number): Shape {
    return new Shape(make((out) => wasm.sunder_shape_clone(pointer, out)));
}

function flatten({ points, count }: c.ConvexPart): Float32Array<ArrayBuffer> {
    return new Float32Array(points.slice(0, count).flatMap(({ x, y }) => [x, y]));
}

function readShapes(list: number): Shape[] {
    const count = get(u32, (out) => wasm.sunder_shape_list_count(list, out));
    return times(count, (i) => cloneShape(get(u32, (out) => wasm.sunder_shape_list_get(list, i, out))));
}

function pieces(fill: (list: number) => number): Shape[] {
    return call(() => {
        check(fill(firstList()));
        return readShapes(firstList());
    });
}
