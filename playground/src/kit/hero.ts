// The player of the two scenes in which one walks.
import { makeCharacter, type Character, type Hit, type Scene } from 'sunder-geometry';
import {
    CapsuleGeometry,
    GreaterDepth,
    Group,
    Mesh,
    MeshBasicMaterial,
    MeshStandardMaterial,
    SphereGeometry,
    Vector3,
} from 'three';
import { STEP, type Held } from '../shell/play';
import { shadowed } from './stage';

const [SPEED, JUMP_SPEED, GRAVITY] = [6.5, 11.5, 26];
const UP = new Vector3(0, 1, 0);

function blob(color: string, size: [number, number, number], at: [number, number, number]): Mesh {
    const mesh = new Mesh(
        new SphereGeometry(1, 16, 10).scale(...size),
        new MeshStandardMaterial({ color, roughness: 0.35 }),
    );
    mesh.position.set(...at);
    return mesh;
}

export class Hero {
    readonly object = new Group();
    /** Level, and 1 long. */
    readonly facing = new Vector3(0, 0, -1);
    private character: Character = makeCharacter();
    private readonly feet = [-1, 1].map((side) => blob('#30295c', [0.17, 0.13, 0.25], [side * 0.2, -0.77, 0.04]));
    /** How far from the origin the hero may walk. */
    reach = Infinity;
    private rising = 0;
    private stride = 0;

    constructor(private readonly scene: Scene) {
        const trunk = new CapsuleGeometry(0.45, 0.62, 8, 16).translate(0, 0.12, 0);
        const figure = new Group().add(
            new Mesh(trunk, new MeshStandardMaterial({ color: '#ffc93c', roughness: 0.4 })),
            blob('#30295c', [0.37, 0.22, 0.24], [0, 0.42, 0.27]),
            blob('#ff5d73', [0.3, 0.36, 0.2], [0, 0.05, -0.44]),
            ...[-1, 1].map((side) => blob('#9ff6ff', [0.06, 0.09, 0.04], [side * 0.13, 0.43, 0.48])),
            ...[-1, 1].map((side) => blob('#ff5d73', [0.15, 0.15, 0.15], [side * 0.54, -0.1, 0.1])),
            ...this.feet,
        );
        // Drawn after the world and before the figure, this shows only where the world hides the hero.
        const ghost = new Mesh(
            trunk,
            new MeshBasicMaterial({ color: '#fff3b8', depthFunc: GreaterDepth, depthWrite: false }),
        );
        ghost.renderOrder = 1;
        figure.renderOrder = 2;
        this.object.add(ghost, shadowed(figure));
    }

    get position(): Vector3 {
        return this.object.position;
    }

    get ground(): Hit | null {
        return this.character.ground;
    }

    teleport(position: Vector3): void {
        this.character = makeCharacter({ position, radius: 0.45, halfHeight: 0.45, stepHeight: 0.6, maxSlope: 1 });
        this.rising = 0;
        this.position.copy(position);
    }

    /** Forward is away from a camera that has turned by `yaw`. Returns what the hero ran into. */
    step({ walk, jump }: Held, yaw: number): { contacts: Hit[]; velocity: Vector3 } {
        const velocity = new Vector3(walk.x, 0, -walk.y).applyAxisAngle(UP, yaw).multiplyScalar(SPEED);
        if (walk.length() > 0.1) this.facing.copy(velocity).normalize();
        const outward = this.position.clone().setY(0);
        if (outward.length() > this.reach && velocity.dot(outward) > 0) velocity.projectOnPlane(outward);
        if (this.ground && this.rising <= 0) this.rising = jump ? JUMP_SPEED : 0;
        velocity.y = this.rising -= GRAVITY * STEP;

        const contacts = this.scene.moveCharacter(this.character, velocity.clone().multiplyScalar(STEP));
        if (contacts.some(({ normal }) => normal.y < -0.7)) this.rising = Math.min(this.rising, 0);
        this.position.copy(this.character.position);
        this.animate(walk.length());
        return { contacts, velocity };
    }

    private animate(pace: number): void {
        const turn = Math.atan2(this.facing.x, this.facing.z) - this.object.rotation.y;
        this.object.rotation.y += 0.25 * Math.atan2(Math.sin(turn), Math.cos(turn));
        this.stride += 16 * pace * STEP;
        this.feet.forEach(
            (foot, side) => (foot.position.z = 0.04 + 0.3 * pace * Math.sin(this.stride + side * Math.PI)),
        );
    }
}
