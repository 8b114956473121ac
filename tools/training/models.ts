// What the workloads work on: generated models with the habits of real ones, and seeded numbers.
import * as sunder from 'sunder-geometry';
import { MathUtils, Vector3 } from 'three';

/** Sets the scene, and returns the work that counts. */
export type Prepare = () => () => unknown;

export interface Workload {
    prepare: Prepare;
    /** Roughly how long the work takes in the finished module. `main.js MODULE` measures it. */
    ms: number;
    /** Above 1, more of its code is compiled for speed. */
    weight?: number;
}

export const v = (x = 0, y = 0, z = 0) => new Vector3(x, y, z);
export const many = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));

MathUtils.seededRandom(1);
export const between = (low: number, high: number) => MathUtils.lerp(low, high, MathUtils.seededRandom());
export const anyDirection = () => v(between(-1, 1), between(-1, 1), between(-1, 1)).normalize();
export const anyTurn = () => sunder.quatFromAxisAngle(anyDirection(), between(0, 3));
export const anyVertex = ({ positions }: sunder.Mesh) =>
    v().fromArray(positions, 3 * Math.floor(between(0, positions.length / 3)));

/** One smooth, closed surface, as a scan or a sculpture has. */
export function makeRock(segments = 80): sunder.Mesh {
    const mesh = sunder.makeTorusMesh({ radius: 1, tubeRadius: 0.4, segments, rings: segments / 2 });
    for (let at = 0; at < mesh.positions.length; at += 3) {
        const p = v().fromArray(mesh.positions, at);
        p.addScaledVector(v(Math.sin(9 * p.y), Math.sin(11 * p.z), Math.sin(8 * p.x)), 0.04).toArray(
            mesh.positions,
            at,
        );
    }
    return sunder.computeNormals(mesh, 3);
}

/** Parts that run through each other, of which some have a hole and some are sheets. With bones, they follow them. */
function addClutter(set: sunder.MeshSet, count: number, reach: Vector3, boneCount = 0): void {
    const withFirst = (mesh: sunder.Mesh, triangles: number) => ({
        ...mesh,
        indices: mesh.indices.subarray(0, 3 * triangles),
        submeshes: [],
    });
    const plank = sunder.makeBoxMesh({ size: v(1, 0.15, 0.3), divisions: 2 });
    const ball = sunder.makeSphereMesh({ radius: 0.2, segments: 12, rings: 8 });
    const peg = sunder.makeCylinderMesh({ radius: 0.1, height: 0.8, segments: 10, rings: 2 });
    const kinds = [plank, ball, peg, plank, withFirst(plank, 40), withFirst(ball, 120), withFirst(plank, 8)];
    for (let i = 0; i < count; ++i) {
        const place = v(between(-1, 1), between(-1, 1), between(-1, 1)).multiply(reach);
        const bone = boneCount > 0 ? Math.floor((place.y / reach.y / 2 + 0.5) * boneCount) : sunder.noIndex;
        set.add(kinds[i % kinds.length] ?? plank, { transform: sunder.transformFrom(place, anyTurn()), bone });
    }
}

export function makeProp(): sunder.Mesh {
    const set = new sunder.MeshSet();
    set.add(sunder.makeBoxMesh({ size: v(2, 1.2, 0.4), divisions: 6 }));
    addClutter(set, 28, v(1, 0.8, 0.4));
    return set.getMesh();
}

const boneCount = 24;
export const skeleton = {
    boneParents: many(boneCount, (bone) => bone - 1),
    boneJoints: many(boneCount, (bone) => v(0, 4 * (bone / boneCount - 0.5))),
};

/** A column of flesh with four bones to a vertex, and pieces of armour. */
export function makeCharacter(armour: number): sunder.Mesh {
    const flesh = sunder.makeCylinderMesh({ radius: 0.3, height: 4, segments: 48, rings: 120 });
    const heights = [...flesh.positions.filter((_, i) => i % 3 === 1)].map((y) => (y / 4 + 0.5) * (boneCount - 3.01));
    const set = new sunder.MeshSet();
    set.add({
        ...flesh,
        bonesPerVertex: 4,
        bones: heights.flatMap((height) => many(4, (slot) => Math.floor(height) + slot)),
        weights: heights.map((height) => height % 1).flatMap((t) => [(1 - t) / 6, 0.5 - t / 6, (2 + t) / 6, t / 6]),
    });
    addClutter(set, armour, v(0.3, 2, 0.3), boneCount);
    return set.getMesh();
}

export function makePose(time: number): sunder.Pose {
    const sway = (bone: number) => Math.sin(time + bone / 5);
    const place = (bone: number) =>
        sunder.transformFrom(v(0.1 * sway(bone)), sunder.quatFromAxisAngle(v(0, 1), 0.3 * sway(bone)));
    return { bones: new Float32Array(many(boneCount, place).flat()) };
}
