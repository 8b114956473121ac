// What holds for every call: errors, disposal and memory.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { gzipSync } from 'node:zlib';
import * as sunder from 'sunder-geometry';
import { expect, test } from 'vitest';

import { down, expectError, makeGround, plane, square, v, volumeOf } from './support.js';

const here = (path) => new URL(path, import.meta.url);
const box = sunder.makeBoxMesh();

/** Runs a function in a process of its own, where Sunder has not been loaded. */
function runAlone(work) {
    const script = `
        import assert from 'node:assert/strict';
        import * as sunder from 'sunder-geometry';
        await (${work})(sunder, assert);`;
    execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '--eval', script], { cwd: here('.') });
}

test.each([
    ['a short attribute', () => sunder.makeMesh({ ...box, normals: [0, 1, 0] }), 'normals must be 72'],
    ['a bare set', () => sunder.makeMesh({ ...box, uvs: box.uvs[0] }), 'array of sets'],
    ['no positions', () => sunder.makeMesh({}), 'positions'],
    ['ragged positions', () => sunder.makeMesh({ positions: [1, 2] }), 'multiple of 3'],
    ['an index beyond the vertices', () => sunder.makeMesh({ ...box, submeshes: [], indices: [0, 1, 99] }), '99'],
    ['an index that is not whole', () => sunder.makeMesh({ ...box, indices: [0, 1, 1.5] }), '1.5'],
    ['a count that is not whole', () => square(0, 0, 1).shatter({ count: NaN }), 'count'],
    ['an unknown choice', () => square(0, 0, 1).cut({ knife: 'axe', points: [] }), "one of 'line'"],
    ['a missing field', () => new sunder.Solid(box).slice({}), 'plane must be an object'],
    ['an array as a vector', () => sunder.Body.sphere(1).cast({ from: [0, 0, 0], to: v() }), 'from'],
    ['a string as a number', () => sunder.Body.sphere('1'), "'1'"],
    ['a null among points', () => new sunder.Shape({ points: [v(), null, v(1)] }), 'points'],
    ['a short matrix', () => sunder.transformMesh(box, [1, 0, 0]), 'transform'],
    ['an object of another class', () => new sunder.Scene().add(square(0, 0, 1)), 'a Body'],
    ['no shapes', () => new sunder.Board(), 'shapes'],
    ['what the core refuses', () => new sunder.Solid(box).slice(plane(v(), v())), 'normal'],
])('%s is refused by name', (_, work, message) => expectError(work, 'invalidArgument', message));

test('a limit is named', () => {
    expectError(() => new sunder.Solid(box).shatter({ count: 1e6 }), 'limitExceeded', '65');
});

test.each([
    ['Shape', () => square(0, 0, 1), (shape) => shape.getMass()],
    ['Shape', () => square(0, 0, 1), (tool) => square(0, 0, 2).stamp({ tool })],
    ['Board', () => new sunder.Board([square(0, 0, 1)]), (board) => board.pieces],
    ['Solid', () => new sunder.Solid(box), (solid) => solid.shatter()],
    ['Swing', () => new sunder.Swing(), (swing) => swing.reset()],
    ['Body', () => new sunder.Body(box), (body) => body.cast(down())],
    ['Scene', () => new sunder.Scene(), (scene) => scene.stepProjectiles([])],
    ['Terrain', () => makeGround(), (terrain) => terrain.voxelSize],
    ['Terrain', () => makeGround(), (terrain) => terrain.body],
    ['TerrainSnapshot', () => makeGround().snapshot(), (snapshot) => makeGround().restore(snapshot)],
    ['TerrainMesher', () => new sunder.TerrainMesher(), (mesher) => mesher.update(makeGround())],
])('a %s throws once it is disposed of', (kind, make, use) => {
    const object = make();
    use(object);
    expect(object.disposed).toBe(false);
    object[Symbol.dispose]();
    object.dispose();
    expect(object.disposed).toBe(true);
    expectError(() => use(object), 'disposed', `this ${kind} `);
});

test('objects and results outlive growth, even in the middle of a call', () => {
    const solid = new sunder.Solid(box);
    const earlier = solid.getMesh();
    const size = sunder.memorySize();
    const positions = new Float32Array(3 * Math.ceil(size / 12));
    positions.set(box.positions);
    expect(sunder.meshMass({ positions, indices: box.indices }).volume).toBeCloseTo(1);
    expect(sunder.memorySize()).toBeGreaterThan(size);
    expect([volumeOf(earlier), volumeOf(solid.slice(plane(v(), v(1))).pieces[0].mesh)]).toEqual([
        expect.closeTo(1),
        expect.closeTo(0.5),
    ]);
});

test('disposing and failing leak nothing, and what is forgotten is collected', () =>
    runAlone(async (sunder, assert) => {
        await sunder.init();
        const torus = sunder.makeTorusMesh({ segments: 100, rings: 40 });
        const plane = { point: { x: 0, y: 0, z: 0 }, normal: { x: 1, y: 0, z: 0 } };
        const size = sunder.memorySize();
        for (let i = 0; i < 100; ++i) {
            const solid = new sunder.Solid(torus);
            for (const piece of solid.slice({ plane, pieces: { collider: false } }).pieces) piece.solid.dispose();
            assert.throws(() => new sunder.Solid(torus, { open: 'no' }));
            solid.dispose();
        }
        const solid = new sunder.Solid(torus);
        for (let i = 0; i < 20; ++i) {
            for (let copy = 0; copy < 5; ++copy) solid.clone();
            globalThis.gc();
            await new Promise((resolve) => setTimeout(resolve));
        }
        assert.equal(sunder.memorySize(), size);
    }));

test('exhausted memory ends every object, and init starts afresh', () =>
    runAlone(async (sunder, assert) => {
        assert.throws(() => sunder.makeBoxMesh(), { code: 'notReady', message: /init/ });
        await sunder.init({ maxMemory: 2 ** 24 });
        const body = sunder.Body.sphere(1);
        assert.throws(() => sunder.convexHull(new Float32Array(3 * 2 ** 21)), { code: 'limitExceeded' });
        assert.equal(body.disposed, false);

        assert.throws(() => sunder.makeSphereMesh({ segments: 1000, rings: 1000 }), { code: 'outOfMemory' });
        assert.throws(() => sunder.makeBoxMesh(), { code: 'notReady', message: /out of memory/ });
        await sunder.init();
        assert.throws(() => body.getBounds(), { code: 'disposed' });
        body.dispose();
        assert.equal(new sunder.Solid(sunder.makeBoxMesh()).shatter({ count: 3 }).pieces.length, 3);
    }));

test('a failed load can be tried again, from another source', () =>
    runAlone(async (sunder, assert) => {
        await assert.rejects(sunder.init({ wasm: new Response('', { status: 404 }) }), {
            code: 'badData',
            message: /404/,
        });
        await assert.rejects(sunder.init({ wasm: new Response('<!doctype html>') }), { code: 'badData' });
        const bytes = process.getBuiltinModule('node:fs').promises.readFile('../dist/sunder.wasm');
        await Promise.all([sunder.init({ wasm: bytes }), sunder.init()]);
        assert.equal(sunder.makeBoxMesh().indices.length, 36);
    }));

test('a worker hands over the same pieces', async () => {
    const worker = new Worker(here('worker.js'), { workerData: box });
    const [meshes] = await once(worker, 'message');
    expect(meshes).toEqual(new sunder.Solid(box).shatter().pieces.map((piece) => piece.mesh));
});

test('the WebAssembly is under 550 KB gzipped, and of the same version as the package', () => {
    expect(gzipSync(readFileSync(here('../dist/sunder.wasm'))).length).toBeLessThan(550_000);
    expect(sunder.version()).toBe(JSON.parse(readFileSync(here('../package.json'))).version);
});

test.each([
    ['slice', /^(\d+ triangles, volume 1\.19\n){2}$/],
    ['cut', /area 3, [23] parts, 4 triangles\n/],
    ['three-skinned', /^hit bone 1 at height 1\.20\n2 pieces\n$/],
    ['three-terrain', /^rebuilt 1 of \d\d meshes\n$/],
    ['three-break', /^\d\d pieces of 630 kg in all\n$/],
    ['three-worker', /^(\d+) pieces, and \1 objects in the scene\n$/],
    ['three-dent', /^the top is now at 1\.8\n$/],
])('the example %s runs', (name, output) => {
    expect(execFileSync(process.execPath, [`${name}.js`], { cwd: here('../examples'), encoding: 'utf8' })).toMatch(
        output,
    );
});
