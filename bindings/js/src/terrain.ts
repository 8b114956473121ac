import * as c from './c.js';
import { bool, bytes, get, getArray, index, listOf, number, put, readList, times, u32, u8, u8s } from './codecs.js';
import type { Bytes } from './codecs.js';
import { putMesh, readMesh, type Mesh, type MeshDef } from './mesh-data.js';
import { Made, make, need } from './native-object.js';
import { call, check, defer, field, shared, wasm, workspace } from './runtime.js';
import { TerrainView } from './terrain-view.js';

/** A terrain from a function. */
export interface DistanceField {
    /** The first and the last voxel to sample. */
    voxels: c.Bounds3i;
    /** From a point to the surface, in terrain space, and negative inside. */
    distance: (point: c.Vec3) => number;
    /** The palette entry at a point, 1 by default. */
    entry?: (point: c.Vec3) => number;
    /** Other than 0, it promises that the distance changes no faster, which lets open air be skipped. */
    maxSlope?: number;
}

/** A piece that came off a terrain. Everything is in the space of that terrain, where the piece was. */
export interface Debris {
    /** The piece's own voxels, which can be dug again. It is yours to dispose of. */
    terrain: Terrain;
    /** Closed and manifold, with a submesh for each material. */
    mesh: Mesh;
    /** Convex. */
    collider: Mesh;
    mass: c.MassProperties;
}

const debrisList = shared((out) => wasm.sunder_make_debris_list(out));

/** A smooth voxel world that can be dug, filled and broken apart. Whatever lies outside its source is air. */
export class Terrain extends TerrainView {
    /** All air. */
    constructor(def?: c.TerrainDef);
    /** @internal */
    constructor(made: Made);
    constructor(def: c.TerrainDef | Made = {}) {
        const made = def instanceof Made ? def : make((out) => wasm.sunder_make_terrain(putDef(def), out));
        super('Terrain', made, wasm.sunder_terrain_destroy);
    }

    /** Starts as a snapshot, or as another terrain is now. */
    static fromSnapshot(start: TerrainView): Terrain {
        return new Terrain(make((out) => wasm.sunder_make_snapshot_terrain(voxelsOf(start, 'start'), out)));
    }

    /** From the bytes of a whole save. */
    static fromSave(file: Bytes, def: c.TerrainDef = {}): Terrain {
        return new Terrain(make((out) => wasm.sunder_load_terrain(...putFile(file), putDef(def), 0, out)));
    }

    /** From a MagicaVoxel file. Its (x, y, z) becomes (x, z, -y), and its colour indices become palette entries. */
    static fromVox(file: Bytes, def: c.VoxDef & c.TerrainDef = {}): Terrain {
        return new Terrain(
            make((out) => wasm.sunder_load_vox(...putFile(file), put(c.VoxDef, def, 'def'), putDef(def), 0, out)),
        );
    }

    static fromArray(source: c.VoxelArray, def: c.TerrainDef = {}): Terrain {
        return new Terrain(
            make((out) => wasm.sunder_make_array_terrain(put(c.VoxelArray, source, 'source'), putDef(def), 0, out)),
        );
    }

    static fromHeights(source: c.HeightMap, def: c.TerrainDef = {}): Terrain {
        return new Terrain(
            make((out) => wasm.sunder_make_height_terrain(put(c.HeightMap, source, 'source'), putDef(def), 0, out)),
        );
    }

    /** What a mesh mostly encloses becomes solid. `colors` is indexed by the submeshes' materials. */
    static fromMesh(mesh: MeshDef, def: c.TerrainDef & { colors?: readonly c.SurfaceColor[] } = {}): Terrain {
        const made = make((out) => {
            const options = putDef(def);
            const { at, count } = listOf(c.SurfaceColor).put(def.colors ?? [], 'colors');
            return wasm.sunder_voxelize_mesh(putMesh(mesh), at, count, options, 0, out);
        });
        return new Terrain(made);
    }

    /** Samples a field at the centre of each voxel of a box. What the field throws comes out of this call. */
    static fromField(source: DistanceField, def: c.TerrainDef = {}): Terrain {
        const made = make((out) => {
            const voxels = put(c.Bounds3i, source.voxels, 'voxels');
            const options = [number(source.maxSlope ?? 0, 'maxSlope'), putDef(def)] as const;
            const thrown = beginSampling(source);
            const status = wasm.sunder_make_field_terrain(voxels, wasm.field_callback(), 0, ...options, 0, out);
            if (thrown.length === 0) return status;
            if (status === 0) wasm.sunder_terrain_destroy(u32.read(out));
            throw thrown[0];
        });
        return new Terrain(made);
    }

    /** @internal */
    get voxels(): number {
        return get(u32, (out) => wasm.sunder_terrain_current_snapshot(this.pointer, out));
    }

    /** Replaces the first entries, up to 256. The palette is not part of the history. */
    setPalette(palette: readonly c.PaletteEntry[]): void {
        call(() => {
            const { at, count } = listOf(c.PaletteEntry).put(palette, 'palette');
            check(wasm.sunder_terrain_set_palette(this.pointer, at, count));
        });
    }

    /** Replaces the first materials, up to 256. They are not part of the history. */
    setMaterials(materials: readonly c.TerrainMaterial[]): void {
        call(() => {
            const { at, count } = listOf(c.TerrainMaterial).put(materials, 'materials');
            check(wasm.sunder_terrain_set_materials(this.pointer, at, count));
        });
    }

    /** Gives palette entry `i` the material `materials[i]`, and keeps its colour. */
    mapMaterials(materials: ArrayLike<number>): void {
        call(() => {
            const { at, count } = u8s.put(materials, 'materials');
            check(wasm.sunder_terrain_map_materials(this.pointer, at, count));
        });
    }

    /** Builds no mesh. A brush that misses changes nothing. */
    edit(edit: c.TerrainEdit): c.EditReport {
        return call(() =>
            get(c.EditReport, (out) => wasm.sunder_edit_terrain(this.pointer, put(c.TerrainEdit, edit, 'edit'), out)),
        );
    }

    /** Lifts out each part that is not ground. It is undone together with the edit before. */
    detach(def: c.DetachDef): Debris[] {
        return takeDebris((list) => wasm.sunder_terrain_detach(this.pointer, put(c.DetachDef, def, 'def'), list));
    }

    /** Digs exactly as the edit would, and gives what was removed: one piece, or none. */
    tear(dig: c.TerrainEdit, hullTriangles = 255): Debris[] {
        const most = index(hullTriangles, 'hullTriangles');
        return takeDebris((list) => wasm.sunder_terrain_tear(this.pointer, put(c.TerrainEdit, dig, 'dig'), most, list));
    }

    /** Returns whether there was such a step. */
    undo(): boolean {
        return call(() => get(bool, (out) => wasm.sunder_terrain_undo(this.pointer, out)));
    }

    /** Returns whether there was such a step. */
    redo(): boolean {
        return call(() => get(bool, (out) => wasm.sunder_terrain_redo(this.pointer, out)));
    }

    /** Goes back to the voxels of a snapshot. It can be undone. */
    restore(snapshot: TerrainView): void {
        call(() => check(wasm.sunder_terrain_restore(this.pointer, voxelsOf(snapshot, 'snapshot'))));
    }

    /** Goes back to the voxels of the starting world. It can be undone. */
    reset(): void {
        call(() => check(wasm.sunder_terrain_reset(this.pointer)));
    }

    /** The bytes of a `.sunder` file. */
    save(kind: c.SaveKind = 'whole'): Uint8Array<ArrayBuffer> {
        const code = c.SaveKind.code(kind, 'kind');
        return call(() =>
            getArray(u8s, (items, size) => wasm.sunder_terrain_save(this.pointer, code, workspace(), items, size)),
        );
    }

    /** Takes the voxels of a save of either kind. A difference needs the same starting world. */
    load(file: Bytes): void {
        call(() => check(wasm.sunder_terrain_load(this.pointer, ...putFile(file))));
    }

    /** @internal */
    protected makeBody(out: number): number {
        return wasm.sunder_terrain_body(this.pointer, out);
    }
}

export function describeVox(file: Bytes, def: c.VoxDef = {}): c.VoxInfo {
    return call(() =>
        get(c.VoxInfo, (out) => wasm.sunder_describe_vox(...putFile(file), put(c.VoxDef, def, 'def'), out)),
    );
}

/** The edit as a record of at most 52 bytes, for another machine. Records may be joined end to end. */
export function writeEdit(edit: c.TerrainEdit): Uint8Array<ArrayBuffer> {
    return call(() =>
        getArray(u8s, (items, size) =>
            wasm.sunder_write_edit(put(c.TerrainEdit, edit, 'edit'), workspace(), items, size),
        ),
    );
}

export function readEdits(records: Bytes): Required<c.TerrainEdit>[] {
    return call(() => {
        const input = putFile(records);
        const read = (at: number, count: number) =>
            get(u32, (out) => wasm.sunder_read_edits(...input, at, c.TerrainEdit.size, count, out));
        const { at, count } = listOf(c.TerrainEdit).put(
            times(read(0, 0), () => ({})),
            'edits',
        );
        return readList(c.TerrainEdit, at, read(at, count));
    });
}

/** @internal */
export function voxelsOf(terrain: TerrainView, name: string): number {
    return need(terrain, TerrainView, name, 'a Terrain or a TerrainSnapshot').voxels;
}

function putDef(def: c.TerrainDef): number {
    return put(c.TerrainDef, def, 'def');
}

function putFile(file: Bytes): [at: number, size: number] {
    const { at, count } = bytes.put(file, 'the file');
    return [at, count];
}

/** No exception may pass through the core, so the first is kept in the array that this returns. */
function beginSampling(source: DistanceField): unknown[] {
    const thrown: unknown[] = [];
    const outer = field.sample;
    defer(() => (field.sample = outer));
    field.sample = (at, entry) => {
        if (thrown.length > 0) return NaN;
        try {
            const point = c.Vec3.read(at);
            if (source.entry) u8.write(entry, source.entry(point), 'entry');
            return number(source.distance(point), 'distance');
        } catch (error) {
            thrown.push(error);
            return NaN;
        }
    };
    return thrown;
}

function takeDebris(fill: (list: number) => number): Debris[] {
    return call(() => {
        const list = debrisList();
        check(fill(list));
        const count = get(u32, (out) => wasm.sunder_debris_list_count(list, out));
        return times(count, (i) => {
            const { mesh, collider, mass } = get(c.DebrisView, (out) => wasm.sunder_debris_list_get(list, i, out));
            return {
                mesh: readMesh(mesh),
                collider: readMesh(collider),
                mass,
                terrain: new Terrain(make((out) => wasm.sunder_debris_list_take(list, i, out))),
            };
        });
    });
}
