// Preparing, slicing, shattering and carving solids, their colliders, and structures of them.
import * as sunder from 'sunder-geometry';
import { Solid } from 'sunder-geometry';

import { anyDirection, anyTurn, anyVertex, between, many, skeleton, v, type Prepare, type Workload } from './models.js';
import { makeCharacter, makePose, makeProp, makeRock } from './models.js';

type Model = () => sunder.Mesh;

const knight = () => makeCharacter(21);
const bare = { mass: false, collider: false };

/** Work on a solid that is ready. */
function onSolid(model: Model, work: (solid: Solid, mesh: sunder.Mesh) => unknown): Prepare {
    return () => {
        const mesh = model();
        const solid = new Solid(mesh);
        return () => work(solid, mesh);
    };
}

function slicing(model: Model, def: () => Partial<sunder.SliceDef>): Prepare {
    const anyPlane = (mesh: sunder.Mesh) => ({ point: anyVertex(mesh).multiplyScalar(0.7), normal: anyDirection() });
    return onSolid(model, (solid, mesh) => many(8, () => solid.slice({ plane: anyPlane(mesh), ...def() })));
}

function swing(solid: Solid): void {
    const [sword, pose] = [new sunder.Swing(), makePose(1)];
    for (let z = -1.5; z < 1.5; z += 0.1) sword.advance(solid, { blade: { hilt: v(-2, 0, z), tip: v(2, 1, z) }, pose });
}

function carve(solid: Solid, mesh: sunder.Mesh): void {
    const tools = [new sunder.CarveTool(), new sunder.CarveTool({ shape: 'roughBall' })];
    const drawn = solid.getMesh();
    for (const tool of tools) {
        for (let hole = 0; hole < 15; ++hole) {
            const transform = sunder.transformFrom(anyVertex(mesh), anyTurn(), v(0.15, 0.15, 0.15));
            solid.updateMesh(drawn, solid.carve(tool, { transform }).changes);
        }
    }
}

function decomposeAndClip(solid: Solid): void {
    const parts = new sunder.ConvexParts(solid);
    for (const piece of solid.shatter({ count: 4, pieces: bare }).pieces) parts.clip(piece.solid).getHulls();
}

function buildWall(columns: number): sunder.Structure {
    const placements = many(columns * 20, (i) => {
        const course = Math.floor(i / columns);
        const place = v((i % columns) / 2 + (course % 2) / 4, course / 4);
        return { transform: sunder.transformFrom(place), anchored: course === 0 };
    });
    return new sunder.Structure([new Solid(sunder.makeBoxMesh({ size: v(0.5, 0.25, 0.25) }))], { placements });
}

function settle(wall: sunder.Structure): void {
    while (!wall.info.atRest) wall.step();
}

function onWall(hurt: (wall: sunder.Structure) => unknown): Prepare {
    return () => {
        const wall = buildWall(30);
        settle(wall);
        return () => {
            hurt(wall);
            settle(wall);
        };
    };
}

export const solidWorkloads: Workload[] = [
    { ms: 0.71, prepare: onSolid(makeRock, (_, mesh) => new Solid(mesh)) },
    { ms: 3.1, prepare: onSolid(makeProp, (_, mesh) => new Solid(mesh)) },
    { ms: 2.3, weight: 2, prepare: slicing(makeRock, () => ({ pieces: bare })) },
    { ms: 6.3, prepare: slicing(makeProp, () => ({})) },
    { ms: 17, prepare: slicing(knight, () => ({ pose: makePose(between(0, 6)) })) },
    { ms: 12, prepare: onSolid(knight, swing) },
    {
        ms: 3.8,
        prepare: onSolid(knight, (solid) => solid.sever({ bone: 15, along: 0.5, pose: makePose(1), pieces: skeleton })),
    },
    { ms: 4.9, weight: 2, prepare: onSolid(makeRock, (solid) => solid.shatter({ count: 32, pieces: bare })) },
    { ms: 11, prepare: onSolid(makeRock, (solid) => solid.shatter({ count: 10, roughness: 0.5 })) },
    { ms: 7.1, prepare: onSolid(makeProp, (solid) => solid.shatter({ count: 24 })) },
    {
        ms: 8.3,
        prepare: onSolid(makeProp, (solid) =>
            solid.shatter({ pattern: 'bricks', cellSize: v(0.5, 0.25), pieces: bare }),
        ),
    },
    {
        ms: 10,
        prepare: onSolid(knight, (solid) =>
            solid.shatter({ count: 16, impact: v(0.3), impactRadius: 0.5, local: true }),
        ),
    },
    { ms: 7.6, prepare: onSolid(makeRock, carve) },
    { ms: 13, prepare: onSolid(makeProp, carve) },
    { ms: 16, prepare: onSolid(makeRock, decomposeAndClip) },
    { ms: 15, prepare: onSolid(makeProp, decomposeAndClip) },
    { ms: 3.6, prepare: () => () => buildWall(10) },
    { ms: 2.2, prepare: onWall((wall) => many(10, (brick) => wall.remove(10 + brick))) },
    { ms: 2.9, prepare: onWall((wall) => wall.damage({ shape: 'ball', point: v(1, 1), radius: 2 })) },
];
