// Making, meshing, digging, hitting and saving terrain.
import { Terrain, TerrainMesher, type TerrainEdit } from 'sunder-geometry';

import { between, makeRock, many, v, type Prepare, type Workload } from './models.js';

const side = 80;

function makeHills(): Terrain {
    const heights = many(side * side, (i) => 24 + 6 * Math.sin((i % side) / 6) * Math.cos(i / side / 10));
    return Terrain.fromHeights({ size: v(side, side), heights: Float32Array.from(heights) });
}

const anywhere = (height: number) => v(between(8, side - 8), height, between(8, side - 8));

/** Repeats some work on hills that have been meshed. */
function onHills(times: number, work: (terrain: Terrain, mesher: TerrainMesher) => unknown): Prepare {
    return () => {
        const [terrain, mesher] = [makeHills(), new TerrainMesher()];
        mesher.update(terrain);
        return () => many(times, () => work(terrain, mesher));
    };
}

function editing(edits: TerrainEdit[]): Prepare {
    const edit = (terrain: Terrain, mesher: TerrainMesher) => {
        for (const each of edits) {
            const center = anywhere(24);
            terrain.edit({ center, end: v(4, 1).add(center), radius: 5, size: v(6, 6, 6), ...each });
            mesher.update(terrain);
        }
    };
    return onHills(5, edit);
}

function prepareOverhang(): () => void {
    const terrain = makeHills();
    terrain.edit({ kind: 'fill', center: v(40, 50, 40), radius: 12 });
    const region = { min: v(20, 30, 20), max: v(60, 60, 60) };
    return () => terrain.detach({ region, anchors: [{ min: v(), max: v(side, 1, side) }] });
}

function prepareRock(): () => void {
    const rock = makeRock();
    return () => Terrain.fromMesh(rock, { voxelSize: 0.06 });
}

export const terrainWorkloads: Workload[] = [
    { ms: 1, prepare: () => makeHills },
    { ms: 110, prepare: prepareRock },
    { ms: 1.5, prepare: prepareOverhang },
    { ms: 2.2, prepare: onHills(1, (terrain) => new TerrainMesher().update(terrain)) },
    {
        ms: 2.4,
        prepare: onHills(1, (terrain) =>
            new TerrainMesher({ detailDistance: 16 }).update(terrain, { viewpoint: v(0, 24) }),
        ),
    },
    { ms: 1.7, weight: 2, prepare: editing([{ kind: 'dig' }, { kind: 'fill' }]) },
    {
        ms: 3.9,
        prepare: editing([{ shape: 'capsule' }, { shape: 'box' }, { shape: 'roughSphere' }, { kind: 'smooth' }]),
    },
    { ms: 13, prepare: onHills(2, (terrain) => terrain.explode({ center: anywhere(22), radius: 7 })) },
    {
        ms: 1.9,
        prepare: onHills(100, ({ body }) =>
            [0, 0.4].map((radius) => body.cast({ from: anywhere(50), to: anywhere(0), radius })),
        ),
    },
    { ms: 1.7, prepare: onHills(1, (terrain) => Terrain.fromSave(terrain.save())) },
    { ms: 13, prepare: onHills(1, (terrain) => Terrain.fromVox(terrain.saveVox())) },
];
