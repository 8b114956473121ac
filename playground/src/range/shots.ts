// Balls bounce, and darts stick.
import {
    makeProjectile,
    type Anchor,
    type Body,
    type Hit,
    type Impact,
    type Projectile,
    type Scene,
} from 'sunder-geometry';
import {
    ConeGeometry,
    CylinderGeometry,
    Group,
    Mesh,
    MeshStandardMaterial,
    SphereGeometry,
    Vector3,
    type Object3D,
} from 'three';
import { shadowed } from '../kit/stage';
import { STEP } from '../shell/play';

const MAX_SHOTS = 60;
const GRAVITY = new Vector3(0, -14, 0);
const [BALL_SPEED, BALL_RADIUS] = [26, 0.22];
const [DART_SPEED, DART_RANGE] = [48, 120];
const FORWARD = new Vector3(0, 0, 1);

const paints = ['#ffd24a', '#5ff0ff', '#ff7ac8', '#a6ff6e'].map(
    (color) => new MeshStandardMaterial({ color, emissive: color, emissiveIntensity: 0.35, roughness: 0.3 }),
);

export class Balls {
    readonly object = new Group();
    readonly projectiles: Projectile[] = [];
    private readonly geometry = new SphereGeometry(BALL_RADIUS, 14, 8);
    private fired = 0;

    constructor(private readonly scene: Scene) {}

    /** On the arc that passes through `target`. */
    fire(position: Vector3, target: Vector3): void {
        const seconds = Math.max(position.distanceTo(target) / BALL_SPEED, STEP);
        const velocity = target
            .clone()
            .sub(position)
            .divideScalar(seconds)
            .addScaledVector(GRAVITY, -seconds / 2);
        this.projectiles.push(makeProjectile({ position, velocity, radius: BALL_RADIUS, restitution: 0.62 }));
        const ball = shadowed(new Mesh(this.geometry, paints[this.fired++ % paints.length]));
        ball.position.copy(position);
        this.object.add(ball);
        if (this.projectiles.length > MAX_SHOTS) this.removeOldest();
    }

    step(): Impact[] {
        const impacts = this.scene.stepProjectiles(this.projectiles, { seconds: STEP, gravity: GRAVITY });
        this.projectiles.forEach(({ position }, index) => this.object.children[index].position.copy(position));
        return impacts;
    }

    clear(): void {
        while (this.projectiles.length > 0) this.removeOldest();
    }

    private removeOldest(): void {
        this.projectiles.shift();
        this.object.children[0].removeFromParent();
    }
}

interface Dart {
    object: Object3D;
    stuck?: { body: Body; anchor: Anchor };
}

export class Darts {
    readonly object = new Group();
    all: Dart[] = [];
    /** Its tip is at the origin, and points along z. */
    private readonly model = shadowed(
        new Group().add(
            new Mesh(
                new CylinderGeometry(0.035, 0.035, 1, 6).rotateX(Math.PI / 2).translate(0, 0, -0.4),
                new MeshStandardMaterial(),
            ),
            new Mesh(new ConeGeometry(0.17, 0.45, 4).rotateX(Math.PI / 2).translate(0, 0, -0.85), paints[2]),
        ),
    );

    constructor(private readonly scene: Scene) {}

    fire(position: Vector3, target: Vector3): void {
        const object = this.model.clone();
        object.position.copy(position);
        object.lookAt(target);
        this.object.add(object);
        this.all.push({ object });
        this.keep((dart) => this.all.length <= MAX_SHOTS || dart !== this.all[0]);
    }

    /** Returns where darts struck in this step. */
    step(): Hit[] {
        this.keep(({ object }) => object.position.length() < DART_RANGE);
        const hits = this.all.flatMap((dart) => (dart.stuck ? [] : (this.fly(dart) ?? [])));
        for (const { object, stuck } of this.all) {
            if (!stuck) continue;
            const { position, rotation } = stuck.body.readAnchor(stuck.anchor);
            object.position.copy(position);
            object.quaternion.copy(rotation);
        }
        return hits;
    }

    clear(): void {
        this.keep(() => false);
    }

    private fly(dart: Dart): Hit | null {
        const { position, quaternion } = dart.object;
        const to = FORWARD.clone()
            .applyQuaternion(quaternion)
            .multiplyScalar(DART_SPEED * STEP)
            .add(position);
        const hit = this.scene.cast({ from: position, to });
        if (hit) dart.stuck = { body: hit.body, anchor: hit.body.anchorToHit(hit, quaternion) };
        else position.copy(to);
        return hit;
    }

    private keep(wanted: (dart: Dart) => boolean): void {
        for (const dart of this.all) if (!wanted(dart)) dart.object.removeFromParent();
        this.all = this.all.filter(({ object }) => object.parent);
    }
}
