// Queries, poses, dents, and things that move through a scene.
import * as sunder from 'sunder-geometry';
import { Body } from 'sunder-geometry';

import { anyDirection, anyVertex, between, many, v, type Prepare, type Workload } from './models.js';
import { makeCharacter, makePose, makeRock } from './models.js';

type Work = (body: Body, mesh: sunder.Mesh) => unknown;

/** Repeats some work on a body whose tree is built. */
function onBody(model: () => sunder.Mesh, times: number, work: Work): Prepare {
    return () => {
        const mesh = model();
        const body = new Body(mesh);
        body.cast(shotAt(mesh, 1));
        return () => many(times, () => work(body, mesh));
    };
}

function shotAt(mesh: sunder.Mesh, reach: number): sunder.CastDef {
    const target = anyVertex(mesh).addScaledVector(anyDirection(), 0.05);
    const half = anyDirection().multiplyScalar(reach);
    return { from: target.clone().sub(half), to: target.add(half) };
}

const largeRock = () => makeRock(200);
const nearSurface = (mesh: sunder.Mesh) => anyVertex(mesh).addScaledVector(anyDirection(), 0.1);

function posing(frames: number, shots: number): Prepare {
    return () => {
        const poses = many(frames, makePose);
        const mesh = makeCharacter(0);
        const body = new Body(mesh);
        body.cast(shotAt(mesh, 1));
        return () => {
            for (const pose of poses) {
                body.setPose(pose);
                many(shots, () => body.cast(shotAt(mesh, 4)));
            }
        };
    };
}

function dent(body: Body, mesh: sunder.Mesh): void {
    const center = anyVertex(mesh);
    body.dent({ center, direction: anyDirection(), radius: 0.25, depth: 0.03 });
    body.cast(shotAt(mesh, 1));
}

function prepareScene(): () => void {
    const [scene, rock] = [new sunder.Scene(), new Body(makeRock(24))];
    const anywhere = (height: number) => v(between(-8, 8), height, between(-8, 8));
    for (const body of many(100, () => rock.instance())) {
        body.setTransform(sunder.transformFrom(anywhere(0)));
        scene.add(body);
    }
    const balls = many(40, () => sunder.makeProjectile({ position: anywhere(1), radius: 0.1 }));
    const walker = sunder.makeCharacter({ position: v(0, 2) });
    return () => {
        for (let frame = 0; frame < 60; ++frame) {
            scene.stepProjectiles(balls);
            scene.moveCharacter(walker, v(0.1, -0.1));
        }
    };
}

export const hitWorkloads: Workload[] = [
    { ms: 7.8, prepare: onBody(makeRock, 1, (_, mesh) => new Body(mesh).cast(shotAt(mesh, 1))) },
    { ms: 0.94, prepare: onBody(largeRock, 500, (body, mesh) => body.cast(shotAt(mesh, 3))) },
    {
        ms: 3.5,
        weight: 4,
        prepare: onBody(largeRock, 500, (body, mesh) => body.cast({ ...shotAt(mesh, 0.1), radius: 0.04 })),
    },
    {
        ms: 1.1,
        prepare: onBody(makeRock, 200, (body, mesh) => body.overlap({ center: nearSurface(mesh), radius: 0.1 })),
    },
    { ms: 0.48, prepare: onBody(makeRock, 200, (body, mesh) => body.closestPoint({ point: nearSurface(mesh) })) },
    { ms: 0.3, weight: 2, prepare: posing(50, 1) },
    { ms: 0.9, prepare: posing(5, 64) },
    { ms: 6.7, weight: 2, prepare: onBody(makeRock, 40, dent) },
    { ms: 4.8, prepare: prepareScene },
];
