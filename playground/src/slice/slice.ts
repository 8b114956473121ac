// Slice: props and an animated character are sliced and shattered, again and again.
import { Body, CarveTool, type Hit, type Solid } from 'sunder-geometry';
import { Matrix4, Plane, Spherical, Vector3, type Ray, type Vector2 } from 'three';
import { toGlb } from '../kit/export';
import { makeFloor } from '../kit/floor';
import { PieceLimit } from '../kit/limit';
import { currentPose, loadModel } from '../kit/model';
import { OrbitCamera } from '../kit/orbit';
import { makePhysics, type Physics } from '../kit/physics';
import { randomSeed, randomVector } from '../kit/random';
import { fetchSample } from '../kit/samples';
import { Sparks } from '../kit/sparks';
import { makeSolid } from '../kit/solid';
import { makeStage, rayThrough } from '../kit/stage';
import {
    animateControl,
    resetControl,
    toolControls,
    type Control,
    type Gesture,
    type Held,
    type Host,
    type Play,
} from '../shell/play';
import { carve, divide, sever } from './divide';
import { centerOf, Pieces, posedMesh, type Made, type Piece } from './pieces';
import { doughnut, log, melon, modelProp, type Prop } from './props';

const STAR = { foot: new Vector3(0, 0, -0.4), room: new Vector3(4.8, 3.6, 4.8), turn: -0.25 };
const VASE = { foot: new Vector3(3.7, 0, 0), room: new Vector3(3, 2.4, 3) };
const BLADE_LENGTH = 200;
const MAX_PIECES = 180;
const BITE_RADIUS = 0.38;

/** A swipe slices with any of them. */
const HINTS = {
    Shatter: 'Swipe right through anything, again and again. Click or tap to shatter.',
    Sever: 'Click or tap a neck, a tail or a limb to take it off at the bone. It falls as a ragdoll.',
    Carve: 'Click or tap anything to bite a hole in it.',
};
type Tool = keyof typeof HINTS;

interface Target {
    piece: Piece;
    hit: Hit;
    point: Vector3;
}

export async function makeSlice(host: Host): Promise<Play> {
    const [physics, creature, vase] = await Promise.all([
        makePhysics({ gravity: 11, damping: 0.15, settles: true }),
        fetchSample('creature.glb').then((file) => loadModel(file, STAR)),
        fetchSample('vase.glb').then((file) => loadModel(file, VASE)),
    ]);
    const props = [modelProp('creature', creature, '#ff6b8b'), modelProp('vase', vase, '#e08a4a')];
    return new Slice(host, physics, [...props, melon(-3, 1.5), doughnut(2.1, 2.1), log(-4.3, -0.9)]);
}

class Slice implements Play {
    readonly world = makeStage({
        sky: ['#0f3050', '#14566b'],
        fog: [6, 36],
        bounce: '#8fd6cf',
        sun: [-0.6, 1, 0.55],
        reach: 9,
    });
    readonly camera = new OrbitCamera(new Vector3(0, 1.35, 0), new Spherical(11, 1.22, 0));
    readonly keys = 'Hold Enter and steer to swipe. Q and E, or the right button, turn the view.';
    tool: Tool = 'Shatter';
    readonly controls: Control[] = [
        ...toolControls(Object.keys(HINTS) as Tool[], this),
        animateControl(this),
        resetControl(() => {
            this.reset();
        }),
    ];

    private readonly pieces: Pieces;
    private readonly limit: PieceLimit<Made>;
    private readonly teeth = new CarveTool({ shape: 'roughBall', radius: BITE_RADIUS });
    private readonly sparks: Sparks;
    /** Each prop as it was before any cut. The first is the one that a dropped file replaces. */
    private readonly stock: { prop: Prop; solid: Solid }[];
    animating: boolean;

    constructor(
        private readonly host: Host,
        physics: Physics,
        props: Prop[],
    ) {
        this.stock = props.map((prop) => ({ prop, solid: makeSolid(prop) }));
        this.pieces = new Pieces(this.world, physics);
        this.limit = new PieceLimit(host, MAX_PIECES, ({ mass }) => mass.volume);
        this.sparks = new Sparks(host, 0.035);
        this.animating = !host.calm;
        this.world.add(makeFloor('#35bdb0', 1.25, 7), this.sparks.object);
        physics.addBox(new Vector3(0, -5, 0), new Vector3(200, 10, 200));
        // Unseen walls keep round pieces from rolling out of reach.
        for (const side of [-1, 1]) {
            physics.addBox(new Vector3(side * 11, 0, 0), new Vector3(10, 60, 40));
            physics.addBox(new Vector3(0, 0, side * 9), new Vector3(40, 60, 10));
        }
        // A browser compiles WebAssembly as it is first used, which should not be in the player's first cut.
        for (const { solid } of this.stock[1].solid.shatter({ count: 6 }).pieces) solid.dispose();
        this.reset();
    }

    hint(): string {
        return HINTS[this.tool];
    }

    resize(aspect: number): void {
        this.camera.resize(aspect);
    }

    step({ turn }: Held): void {
        if (this.animating) this.stock[0].prop.model?.step();
        this.pieces.step();
        this.camera.step(turn);
        this.sparks.step();
    }

    drag({ start, at }: Gesture): void {
        this.host.showStroke([start, at]);
    }

    release({ start, at, dragged }: Gesture): void {
        if (dragged && start.distanceTo(at) > 0.01)
            this.slice(rayThrough(this.camera, start), rayThrough(this.camera, at));
        else if (!dragged) this.tap(rayThrough(this.camera, at));
        this.limit.enforce(this.pieces.all, (piece) => {
            this.pieces.remove(piece);
        });
    }

    look(delta: Vector2, zoom: number): void {
        this.camera.look(delta, zoom);
    }

    async open(file: File): Promise<void> {
        const prop = modelProp(file.name, await loadModel(file, STAR), '#ff6b8b');
        const solid = makeSolid(prop);
        this.stock[0].solid.dispose();
        this.stock[0] = { prop, solid };
        this.reset();
    }

    async download(): Promise<void> {
        const parts = [...this.pieces.all].map((piece) => ({
            mesh: posedMesh(piece),
            material: piece.prop.materials,
            matrix: piece.object.matrixWorld,
        }));
        this.host.save('slice.glb', await toGlb(parts));
    }

    state(): object {
        const pieces = [...this.pieces.all].map((piece) => ({
            prop: piece.prop.name,
            volume: piece.mass.volume,
            center: centerOf(piece).toArray(),
            motion: piece.motion,
            bones: piece.rig?.middles.map((middle) => middle.toArray()),
        }));
        return { pieces };
    }

    private reset(): void {
        for (const piece of this.pieces.all) this.pieces.remove(piece);
        for (const { prop, solid } of this.stock) this.pieces.addProp(prop, solid.clone());
    }

    /** The blade turns about the eye from one ray to the other. */
    private slice(from: Ray, to: Ray): void {
        const normal = new Vector3().crossVectors(from.direction, to.direction).normalize();
        const plane = new Plane().setFromNormalAndCoplanarPoint(normal, from.origin);
        const near = [...this.pieces.all].filter(
            (piece) =>
                piece.rig !== undefined ||
                piece.bounds.clone().applyMatrix4(piece.object.matrixWorld).intersectsPlane(plane),
        );
        const cuts = this.divideEach('Slice', near, (piece) => {
            const toLocal = piece.object.matrixWorld.clone().invert();
            const sweep = [from, to]
                .map((ray) => ray.clone().applyMatrix4(toLocal))
                .map((ray) => ({ hilt: ray.origin, tip: ray.at(BLADE_LENGTH, new Vector3()) }));
            const local = { point: sweep[0].hilt, normal: normal.clone().transformDirection(toLocal) };
            return divide(piece, (solid, def) => solid.slice({ ...def, sweep, plane: local }));
        });

        const along = to.direction.clone().sub(from.direction).normalize();
        for (const { piece, made } of cuts) {
            this.sparks.burst(plane.projectPoint(centerOf(piece), new Vector3()), piece.prop.juice, 30, along);
            this.pieces.replace(piece, made, (center) => {
                const push = normal.clone().multiplyScalar(Math.sign(plane.distanceToPoint(center)));
                // The eye sees each cut edge on, so the pieces open towards it like a book, and the upper one jumps clear.
                const spin = push.clone().cross(from.direction).multiplyScalar(2.5);
                return { spin, push: push.setY(0.8 + 2.4 * Math.max(push.y, 0)).addScaledVector(along, 0.4) };
            });
        }
        if (cuts.length > 0) this.host.shake(4);
    }

    private tap(ray: Ray): void {
        const target = this.pick(ray);
        if (!target) return;
        if (this.tool === 'Shatter') this.shatter(target);
        else if (this.tool === 'Sever') this.sever(target);
        else this.carve(target);
    }

    private sever({ piece, hit, point }: Target): void {
        const cut = this.divideEach('Sever', [piece], () => sever(piece, hit)).at(0);
        if (!cut) {
            this.host.say(
                piece.pose
                    ? 'No limb comes off there. Try further from the middle.'
                    : 'That has no bones. Try a character.',
            );
            return;
        }
        const core = centerOf(piece);
        this.pieces.replace(piece, cut.made, (center) => ({ push: center.sub(core).setLength(1.5).setY(1) }));
        this.sparks.burst(point, piece.prop.juice, 40);
        this.host.shake(4);
    }

    private carve({ piece, hit, point }: Target): void {
        const transform = new Matrix4().setPosition(piece.object.worldToLocal(point.clone())).elements;
        const bite = { transform, bitePieces: 4, seed: randomSeed() };
        for (const { made } of this.divideEach('Carve', [piece], () => carve(piece, this.teeth, bite))) {
            this.pieces.replace(piece, made, (_, { isConcave }) =>
                isConcave
                    ? {}
                    : {
                          push: randomVector(1).addScaledVector(new Vector3().copy(hit.normal), 3),
                          spin: randomVector(4),
                      },
            );
        }
        this.sparks.burst(point, piece.prop.juice, 20, hit.normal);
    }

    private shatter({ piece, point }: Target): void {
        const count = Math.min(24, Math.ceil(6 + 90 * piece.mass.volume));
        const blow = {
            count,
            seed: randomSeed(),
            impact: piece.object.worldToLocal(point.clone()),
            impactRadius: piece.bounds.getSize(new Vector3()).length() / 2,
        };
        const core = centerOf(piece);
        for (const { made } of this.divideEach('Shatter', [piece], () =>
            divide(piece, (solid, def) => solid.shatter({ ...def, ...blow })),
        )) {
            this.pieces.replace(piece, made, (center) => ({
                push: center
                    .sub(core)
                    .setLength(2.6)
                    .add(new Vector3(0, 2, 0)),
                spin: randomVector(3),
            }));
        }
        this.sparks.burst(point, piece.prop.juice, 40);
        this.host.shake(7);
    }

    private divideEach(verb: string, pieces: Piece[], cut: (piece: Piece) => Made[] | undefined) {
        return this.host.timed(
            () =>
                pieces.flatMap((piece) => {
                    const made = cut(piece);
                    return made ? [{ piece, made }] : [];
                }),
            (cuts) => {
                if (cuts.length === 0) return undefined;
                const untouched = [...this.pieces.all].filter((piece) => cuts.every((done) => done.piece !== piece));
                return `${verb}: ${this.limit.count(
                    cuts.flatMap(({ made }) => made),
                    untouched,
                )}, with mass and hulls`;
            },
        );
    }

    /** The nearest piece under the pointer. Only those whose boxes the ray meets get a body to cast at. */
    private pick(ray: Ray): Target | undefined {
        const hits = [...this.pieces.all].flatMap((piece) => {
            const pose = currentPose(piece.object);
            if (!pose && !ray.intersectsBox(piece.bounds.clone().applyMatrix4(piece.object.matrixWorld))) return [];
            const body = Body.fromSolid(piece.solid);
            body.setTransform(piece.object.matrixWorld.elements);
            const held = pose ?? piece.pose;
            if (held) body.setPose(held);
            const hit = body.cast({ from: ray.origin, to: ray.at(BLADE_LENGTH, new Vector3()) });
            body.dispose();
            return hit ? [{ piece, hit, point: new Vector3().copy(hit.point) }] : [];
        });
        return hits.sort((a, b) => a.hit.distance - b.hit.distance).at(0);
    }
}
