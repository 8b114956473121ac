// Throws a ball at a sphere, and dents it.
import { Body, init, makeProjectile, makeSphereMesh, Scene } from 'sunder-geometry';
import { BodyGeometry } from 'sunder-geometry/three';
import * as THREE from 'three';

await init();

const planet = new Body(makeSphereMesh({ radius: 2 }));
const drawn = new BodyGeometry(planet);
const object = new THREE.Mesh(drawn.geometry, new THREE.MeshStandardMaterial());
const scene = new Scene();
scene.add(planet);

const balls = [makeProjectile({ position: { x: 0, y: 4, z: 0 }, radius: 0.1 })];
for (let frame = 0; frame < 60; ++frame) {
    for (const { hit, speed } of scene.stepProjectiles(balls, { seconds: 1 / 60 })) {
        const direction = new THREE.Vector3().copy(hit.normal).negate();
        drawn.update(hit.body.dent({ center: hit.point, direction, radius: 0.8, depth: 0.03 * speed }));
    }
}

const [top] = new THREE.Raycaster(new THREE.Vector3(0.001, 4, 0.001), new THREE.Vector3(0, -1, 0)).intersectObject(
    object,
);
console.log(`the top is now at ${top.point.y.toFixed(1)}`);
