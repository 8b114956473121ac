// Whole models through Breakable, on the page and in a worker, and their pieces in Rapier.
import RAPIER from '@dimforge/rapier3d-compat';
import * as sunder from 'sunder-geometry';
import { addRigidBody } from 'sunder-geometry/rapier';
import { Breakable, toGeometry } from 'sunder-geometry/three';
import { BreakWorker } from 'sunder-geometry/three/worker';
import * as THREE from 'three';
import { afterAll, describe, expect, test } from 'vitest';

import { expectError, expectNear, makeLimb, plane, sum, v, volumeOf } from './support.js';

await RAPIER.init();
const worker = new BreakWorker();
afterAll(() => worker.dispose());

const [paint, steel, inside] = [0, 1, 2].map(() => new THREE.MeshBasicMaterial());
const named = (object, name) => Object.assign(object, { name });
const makeBox = (x = 1, y = 1, z = 1, material = paint) => new THREE.Mesh(new THREE.BoxGeometry(x, y, z), material);
const objectsOf = (pieces) => pieces.map((piece) => piece.object);
const makeWorld = () => new RAPIER.World(v(0, -9.81));

/** The triangles that three.js would draw, in the world. */
function drawnTriangles(...objects) {
    const triangles = [];
    for (const object of objects) {
        object.updateWorldMatrix(true, false);
        object.updateMatrixWorld(true);
        object.traverseVisible((mesh) => {
            if (!mesh.isMesh || mesh.layers.mask === 0) return;
            const { index } = mesh.geometry;
            const order = mesh.matrixWorld.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
            const corner = (i) => mesh.getVertexPosition(index.getX(i), v()).applyMatrix4(mesh.matrixWorld);
            for (let i = 0; i < index.count; i += 3) triangles.push(order.map((k) => corner(i + k)));
        });
    }
    return triangles;
}

const drawnVolume = (...objects) => sum(drawnTriangles(...objects).map(([a, b, c]) => a.dot(b.cross(c)) / 6));
const drawnBox = (...objects) => new THREE.Box3().setFromPoints(drawnTriangles(...objects).flat());

function expectSameBox(actual, expected) {
    expectNear(actual.min, expected.min);
    expectNear(actual.max, expected.max);
}

/** Two boxes and a hidden one, under a turned, stretched and mirrored parent. They have a volume of 12. */
function makeProp() {
    const [base, lid, hidden] = [named(makeBox(), 'base'), named(makeBox(1, 1, 1, steel), 'lid'), makeBox(9, 9, 9)];
    hidden.visible = false;
    const model = named(new THREE.Group().add(base, lid.translateY(1.5), hidden), 'chest').rotateY(0.4);
    const shelf = new THREE.Group().add(model).translateX(5).rotateZ(0.3);
    shelf.scale.set(-1, 2, 3);
    return { scene: new THREE.Scene().add(shelf), model, base, lid };
}

/** An arm and its sleeve, each with its own space and order of bones, and a sword on the elbow. */
function makeCharacter(bindMode = 'attached') {
    const bones = [named(new THREE.Bone(), 'shoulder').translateY(-1), named(new THREE.Bone(), 'elbow').translateY(1)];
    const other = sunder.transformMesh(makeLimb(), sunder.transformFrom(v(0, 5), undefined, v(1.5, 0.9, 1.5)));
    other.bones = other.bones.map((bone) => 1 - bone);
    const [arm, sleeve] = [sunder.makeMesh(makeLimb()), other].map(
        (mesh) => new THREE.SkinnedMesh(toGeometry(mesh), paint),
    );
    const sword = named(makeBox(0.2, 0.2, 0.2, steel), 'sword').translateY(1.3);
    const model = new THREE.Group().add(
        named(arm, 'arm'),
        named(sleeve, 'sleeve').translateY(-5),
        bones[0].add(bones[1].add(sword)),
    );
    model.updateMatrixWorld();
    arm.bind(new THREE.Skeleton(bones));
    sleeve.bind(new THREE.Skeleton(bones.toReversed()));
    if (bindMode === 'detached') {
        sleeve.translateY(5).translateX(4).bindMode = bindMode;
    }
    model.translateX(3).rotateY(1).scale.setScalar(2);
    return { scene: new THREE.Scene().add(model), model, elbow: bones[1], sword };
}

describe.each([
    ['on the page', (object, def) => new Breakable(object, def)],
    ['in a worker', (object, def) => worker.load(object, def)],
])('%s', (_, load) => {
    test('the pieces of a prop fill its place, and break again where they have gone', async () => {
        const { scene, model } = makeProp();
        const before = drawnBox(model);
        const prop = await load(model, { inside });
        const pieces = prop.replaceWith(await prop.shatter({ count: 6 }));
        expect([model.parent, prop.disposed, scene.children.slice(1)]).toEqual([null, true, objectsOf(pieces)]);
        expectSameBox(drawnBox(scene), before);
        expect(drawnVolume(scene)).toBeCloseTo(12, 3);
        expect(sum(pieces.map((piece) => piece.getCollider().mass.volume))).toBeCloseTo(12, 3);
        for (const mesh of pieces.flatMap((piece) => piece.object.children)) {
            expect([mesh.material].flat().filter((each) => each !== inside)).toEqual([
                { base: paint, lid: steel }[mesh.name],
            ]);
        }

        const [piece] = pieces;
        piece.object.translateX(20).rotateX(1).scale.setScalar(2);
        const [volume, middle] = [drawnVolume(piece.object), drawnBox(piece.object).getCenter(v())];
        expect(piece.getCollider().mass.volume).toBeCloseTo(volume, 3);
        const halves = piece.replaceWith(await piece.slice({ plane: new THREE.Plane(v(0, 1), -middle.y) }));
        expect(drawnVolume(...objectsOf(halves))).toBeCloseTo(volume, 3);
        expect(drawnBox(halves[0].object).min.y).toBeCloseTo(middle.y, 3);
    });

    test('a miss leaves it, and a model that has changed is read again', async () => {
        const { scene, model, lid } = makeProp();
        const prop = await load(model);
        expect(prop.replaceWith(await prop.slice(plane(v(99), v(1))))).toEqual([]);
        lid.translateX(3).rotateX(1);
        const before = drawnBox(model);
        prop.replaceWith(await prop.shatter());
        expectSameBox(drawnBox(scene), before);
    });

    test('a carve is placed in the world, and may leave nothing', async () => {
        const wall = makeBox(2, 2, 1).translateX(10);
        wall.scale.setScalar(2);
        const prop = await load(wall);
        for (const tool of [{ size: v(1, 1, 9) }, new sunder.CarveTool({ size: v(1, 1, 9) })]) {
            const { pieces } = await prop.carve(tool, { at: v(11), bitePieces: 1 });
            expect(pieces.map((piece) => [piece.isRest, drawnVolume(piece.object)])).toEqual([
                [false, expect.closeTo(2, 3)],
                [true, expect.closeTo(30, 3)],
            ]);
            expect(pieces[1].object.children[0].material).toBe(paint);
            expectNear(drawnBox(pieces[0].object).getCenter(v()), v(11));
        }
        expect(await prop.carve({ size: v(9, 9, 9) }, { at: v(10) })).toMatchObject({ cut: true, pieces: [] });
    });

    test.each(['attached', 'detached'])(
        'a limb of %s skins takes its gear, and the rest goes on animating',
        async (mode) => {
            const { scene, model, elbow } = makeCharacter(mode);
            const character = await load(model, { inside });
            elbow.rotation.z = 0.5;
            model.translateZ(2);
            const before = drawnBox(model);
            const [limb, rest] = character.replaceWith(await character.sever({ bone: 'elbow', along: 0.6 }));
            expectSameBox(drawnBox(scene), before);
            expect([limb.isSkinned, rest.isSkinned, limb.object.parent, rest.object.parent]).toEqual([
                false,
                true,
                scene,
                model,
            ]);
            expect(limb.object.children.map(({ name }) => name)).toEqual(expect.arrayContaining(['arm', 'sword']));
            expect(rest.object.getObjectByName('sword')).toBeUndefined();

            const [limbBox, restBox] = [drawnBox(limb.object), drawnBox(rest.object)];
            elbow.rotation.z = -1;
            expectSameBox(drawnBox(limb.object), limbBox);
            expect(drawnBox(model).equals(restBox)).toBe(false);
            const bent = drawnBox(model);
            expectSameBox(drawnBox(...objectsOf(rest.replaceWith(await rest.shatter({ count: 4 })))), bent);
        },
    );

    test('a ray says where to sever', async () => {
        const { model, scene } = makeCharacter();
        const character = await load(model);
        const [hit] = new THREE.Raycaster(v(3.01, -1.2, 9), v(0, 0, -1)).intersectObject(scene);
        const [, rest] = (await character.sever({ hit })).pieces;
        expect(drawnBox(rest.object.getObjectByName('arm')).max.y).toBeCloseTo(-1.2, 3);
    });

    test('pieces keep how they are drawn, and a frozen one its morphed colour', async () => {
        const box = Object.assign(makeBox(), { name: 'crate', renderOrder: 3, castShadow: true, userData: { hp: 2 } });
        box.layers.set(4);
        const filled = (width, value) => new THREE.BufferAttribute(new Float32Array(24 * width).fill(value), width);
        box.geometry.setAttribute('color', filled(3, 0.25)).setAttribute('heat', filled(1, 7));
        box.geometry.morphAttributes.color = [filled(3, 0.75)];
        box.updateMorphTargets();
        box.morphTargetInfluences[0] = 0.5;
        const prop = await load(box);
        const first = async (pieces) =>
            (await prop.slice({ ...plane(v(), v(1)), pieces })).pieces[0].object.children[0];

        const kept = await first();
        expect(kept).toMatchObject({
            name: 'crate',
            renderOrder: 3,
            castShadow: true,
            userData: { hp: 2 },
            layers: { mask: 16 },
        });
        expect(kept.morphTargetInfluences).toBe(box.morphTargetInfluences);
        expect([...new Set(kept.geometry.attributes.heat.array)]).toEqual([7]);
        expect([...new Set(kept.geometry.morphAttributes.color[0].array)]).toEqual([0.5, 0]);
        expect([...new Set((await first({ skin: 'freeze' })).geometry.attributes.color.array)]).toEqual([0.5, 1]);
    });

    test('a piece is a Rapier body with its mass, its hollow and the motion of the whole', async () => {
        const world = makeWorld();
        const ring = new THREE.Mesh(new THREE.TorusGeometry(1, 0.25), paint).translateY(5);
        ring.scale.setScalar(2);
        const scene = new THREE.Scene().add(ring);
        const prop = await load(ring);
        const whole = addRigidBody(RAPIER, world, prop, { density: 10 });
        expect(whole.mass() / drawnVolume(ring)).toBeCloseTo(10, 3);
        world.step();
        const rayAt = (x) => world.castRay(new RAPIER.Ray(v(x, 5, 9), v(0, 0, -1)), 20, true);
        expect([rayAt(0), rayAt(2)]).toEqual([null, expect.anything()]);

        whole.setLinvel(v(), true);
        whole.setAngvel(v(0, 0, 1), true);
        const [half] = prop.replaceWith(await prop.slice(plane(v(), v(1))));
        const body = addRigidBody(RAPIER, world, half, { from: whole, collider: (desc) => desc.setFriction(0.25) });
        expectNear(body.linvel(), v(0, body.worldCom().x), 0.01);
        expect([body.worldCom().x > 1, body.collider(0).friction()]).toEqual([true, 0.25]);

        world.removeRigidBody(whole);
        scene.add(new THREE.Group().translateX(7).rotateY(1).add(half.object));
        for (let i = 0; i < 30; ++i) world.step();
        half.follow(body);
        expectNear(half.object.localToWorld(v().copy(body.localCom())), body.worldCom());
    });

    test('what cannot be done is refused by name', async () => {
        const refuses = (work, code, text) =>
            expect((async () => work())()).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
        await refuses(() => load(new THREE.Group()), 'invalidArgument', 'no visible mesh');
        await refuses(() => load({ scene: makeBox() }), 'invalidArgument', 'gltf.scene');
        const [prop, character] = [await load(makeBox()), await load(makeCharacter().model)];
        await refuses(() => prop.slice({}), 'invalidArgument', 'plane');
        await refuses(() => prop.slice(plane(v(), v())), 'invalidArgument', 'normal');
        await refuses(() => prop.sever({ bone: 'head' }), 'invalidArgument', 'skinned');
        await refuses(() => character.sever({ bone: 'head' }), 'invalidArgument', "'head'");
        await refuses(async () => prop.replaceWith(await prop.shatter()), 'invalidArgument', 'no scene');
        prop.dispose();
        await refuses(() => prop.shatter(), 'disposed', 'Breakable');
    });
});

test.each([
    [THREE.FrontSide, 1],
    [THREE.DoubleSide, 1.125],
])('a flame that is inside out is turned only if both sides are drawn: side %i', (side, volume) => {
    const material = new THREE.MeshBasicMaterial({ side });
    const flame = makeBox(0.5, 0.625, 0.5, material).translateY(0.6875);
    flame.geometry.index.array.reverse();
    flame.geometry.computeVertexNormals();
    const torch = new Breakable(new THREE.Group().add(makeBox(1, 1, 1, material), flame));
    const { pieces } = torch.slice(plane(v(), v(1)));
    expect(sum(pieces.map((piece) => piece.getCollider().mass.volume))).toBeCloseTo(volume, 1);
});

test('instances are broken, lower levels of detail are not, and patches are not seen', () => {
    const instances = new THREE.InstancedMesh(new THREE.BoxGeometry(), paint, 2);
    instances.setMatrixAt(1, new THREE.Matrix4().setPosition(3, 0, 0));
    const levels = new THREE.LOD()
        .addLevel(makeBox(), 0)
        .addLevel(makeBox(2, 2, 2), 9)
        .translateX(6);
    const { pieces } = new Breakable(new THREE.Group().add(instances, levels)).slice(plane(v(), v(0, 1)));
    expect(drawnVolume(...objectsOf(pieces))).toBeCloseTo(3);

    const twoSided = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
    const tube = new THREE.Mesh(new THREE.CylinderGeometry(1, 1, 2, 12, 1, true).rotateX(Math.PI / 2), twoSided);
    const [half] = new Breakable(tube).slice(plane(v(0, -0.5), v(0, 1))).pieces;
    expect(new THREE.Raycaster(v(0.1, 0.2, 5), v(0, 0, -1)).intersectObject(half.object)).toEqual([]);
    expect(new THREE.Raycaster(v(0.1, 5, 0.2), v(0, -1)).intersectObject(half.object)).toHaveLength(2);
});

test('of two breaks under way the second misses, and an ended worker rejects', async () => {
    const own = new BreakWorker({ colliders: false });
    const { model } = makeProp();
    const prop = await own.load(model);
    const hit = async () => prop.replaceWith(await prop.shatter());
    const [first, second] = await Promise.all([hit(), hit()]);
    expect([first.length > 1, second]).toEqual([true, []]);
    expectError(() => first[0].getCollider(), 'invalidArgument', 'colliders');
    const waiting = first[0].shatter();
    own.dispose();
    await expect(waiting).rejects.toMatchObject({ code: 'disposed' });
    const broken = new BreakWorker({ wasm: new Uint8Array(4) });
    await expect(broken.load(makeBox())).rejects.toMatchObject({ code: 'badData' });
    broken.dispose();
});

test("a solid's piece and a structure's group are Rapier bodies too", () => {
    const world = makeWorld();
    const mesh = sunder.makeBoxMesh({ size: v(2, 2, 3) });
    const [half] = new sunder.Solid(mesh).slice(plane(v(), v(1))).pieces;
    const body = addRigidBody(RAPIER, world, half, { density: 2, position: v(0, 4) });
    expect(body.mass()).toBeCloseTo(volumeOf(mesh));
    expectNear(body.worldCom(), v(0.5, 4));
    body.applyTorqueImpulse(v(13), true);
    expectNear(body.angvel(), v(1));

    const [group] = new sunder.Structure([new sunder.Solid(mesh)], {
        materials: [sunder.presetMaterial('wood')],
    }).step().loose;
    expect(addRigidBody(RAPIER, world, group).mass()).toBeCloseTo(12 * 600, 1);
    expectError(() => addRigidBody(RAPIER, world, half, { density: 0 }), 'invalidArgument', 'density');
});
