import * as sunder from 'sunder-geometry';
import { Matrix4, Quaternion } from 'three';
import { expect, test } from 'vitest';

import { areaOf, expectNear, isClosed, makeLimb, shifted, v, volumeOf } from './support.js';

const triangle = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] };

test('every attribute comes back as it went in', () => {
    let next = 0;
    const values = (width) => Float32Array.from({ length: 3 * width }, () => ++next);
    const mesh = {
        positions: values(3),
        indices: new Uint32Array([0, 1, 2, 2, 1, 0]),
        submeshes: [0, 1].map((i) => ({ firstTriangle: i, triangleCount: 1, material: 7 + i })),
        normals: values(3),
        tangents: values(4),
        uvs: [values(2), values(2)],
        colors: [values(4)],
        bonesPerVertex: 2,
        bones: new Uint16Array([0, 1, 2, 3, 4, 500]),
        weights: new Float32Array([0.75, 0.25, 0.5, 0.5, 0.875, 0.125]),
        morphs: [{ positions: values(3) }, { normals: values(3), tangents: values(3) }],
        channels: [{ width: 5, values: values(5) }],
    };
    expect(sunder.makeMesh(mesh)).toStrictEqual(mesh);
});

test('indices may be of any kind, absent, or empty', () => {
    for (const indices of [undefined, [0, 1, 2], new Uint8Array([0, 1, 2]), new Uint16Array([0, 1, 2])]) {
        expect([...sunder.makeMesh({ ...triangle, indices }).indices]).toEqual([0, 1, 2]);
    }
    expect(sunder.makeMesh({ ...triangle, indices: [] }).indices).toHaveLength(0);
});

test.each([
    ['box', () => sunder.makeBoxMesh({ size: v(1, 2, 3), divisions: 2 }), 6],
    ['sphere', () => sunder.makeSphereMesh({ radius: 2 }), (32 * Math.PI) / 3],
    ['cylinder', () => sunder.makeCylinderMesh({ radius: 2, height: 3 }), 12 * Math.PI],
    ['torus', () => sunder.makeTorusMesh({ radius: 2, tubeRadius: 0.5 }), Math.PI ** 2],
])('a %s is closed and has its volume', (_, make, volume) => {
    expect(isClosed(make())).toBe(true);
    expect(volumeOf(make()) / volume).toBeCloseTo(1, 1);
});

test('transforms are those of three.js', () => {
    const rotation = sunder.quatFromAxisAngle(v(1, 2, 3), 0.7);
    const expected = new Matrix4().compose(
        v(4, 5, 6),
        new Quaternion().setFromAxisAngle(v(1, 2, 3).normalize(), 0.7),
        v(1, 2, 3),
    );
    expect(sunder.transformFrom(v(4, 5, 6), rotation, v(1, 2, 3))).toEqual(
        expected.elements.map((each) => expect.closeTo(each, 5)),
    );
    expectNear(
        v().fromArray(sunder.transformMesh(triangle, expected.elements).positions, 3),
        v(1).applyMatrix4(expected),
    );
});

test('a box has the mass of its closed form', () => {
    const box = sunder.transformMesh(sunder.makeBoxMesh({ size: v(1, 2, 3) }), sunder.transformFrom(v(5, 6, 7)));
    const { volume, area, center, inertia } = sunder.meshMass(box);
    expect([volume, area]).toEqual([expect.closeTo(6), expect.closeTo(22)]);
    expectNear(center, v(5, 6, 7));
    expectNear(v(inertia[0].x, inertia[1].y, inertia[2].z), v(6.5, 5, 2.5));
    expect(sunder.meshBounds(box)).toEqual({ min: { x: 4.5, y: 5, z: 5.5 }, max: { x: 5.5, y: 7, z: 8.5 } });
});

test('normals, poses, hulls and diagnoses', () => {
    expect([...sunder.computeNormals(triangle).normals]).toEqual([0, 0, 1, 0, 0, 1, 0, 0, 1]);
    expect([triangle, makeLimb()].map((mesh) => sunder.meshBoneCount(mesh))).toEqual([0, 2]);
    expect(sunder.meshBounds(sunder.poseMesh(makeLimb(), shifted(2))).max.x).toBeCloseTo(2.25);

    const points = [v(), v(1), v(0, 1), v(0, 0, 1), v(0.1, 0.1, 0.1)];
    expect(volumeOf(sunder.convexHull(points))).toBeCloseTo(1 / 6);
    expect(sunder.convexHull(points.flatMap((point) => point.toArray()))).toEqual(sunder.convexHull(points));

    expect(sunder.diagnoseMesh(triangle)).toMatchObject({ closed: false, boundaryEdges: 3, flaws: [{ kind: 'hole' }] });
});

test('a line splits a flat mesh', () => {
    const sides = sunder.splitMesh(triangle, { from: v(0.5, 0), to: v(0.5, 1) });
    expect(Object.fromEntries(sides.map(({ side, mesh }) => [side, areaOf(mesh)]))).toEqual({
        left: 0.375,
        right: 0.125,
    });
});
