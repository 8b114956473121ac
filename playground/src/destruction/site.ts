// All that stands or falls. Sunder decides what holds together, and Rapier moves each lump that it hands over.
import RAPIER from '@dimforge/rapier3d-compat';
import { Structure, type LooseGroup } from 'sunder-geometry';
import { Group, Plane, Vector3, type Ray } from 'three';
import { randomSeed, randomVector } from '../kit/random';
import { makeSolid } from '../kit/solid';
import { counted, STEP, type Host } from '../shell/play';
import type { Dust } from './dust';
import { crushFeet, passOnImpacts, type Impact } from './impacts';
import { GROUND, Lump, Motion } from './lump';
import { GLASS, type Fabric } from './stuff';
import { redraw, type View } from './views';

/** Past this many lumps the lightest turn to dust, which keeps the physics quick. */
const MAX_LUMPS = 600;
/** In kilograms: what is lighter than a crumb is dust, and glass that is lighter than a pane is a shard. */
const [CRUMB, PANE] = [0.4, 35];
/** The share of its velocity from before a collision that a lump keeps by breaking. */
const FOLLOW_THROUGH = 0.75;
/** A lump of this many kilograms crushes the bricks under it, which squirt out at about this speed. */
const CRUSHING = { mass: 6000, speed: 1.5 };
/** A bond with much less health than this counts as broken. */
const MIN_HEALTH = 0.001;
/** The kilograms that may rest on one piece of a fallen lump, which is checked every so many steps. */
const BEARING = { mass: 9000, steps: 20 };
const STEPS_BETWEEN_STRESS_VIEWS = 6;
/** Rubble that gets this far from the middle is gone. */
export const REACH = 90;

export interface Building {
    name: string;
    structure: Structure;
    fabric: Fabric;
}

export interface Target {
    point: Vector3;
    /** None for the ground. */
    lump?: Lump;
}

export class Site {
    readonly object = new Group();
    readonly world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    readonly lumps = new Set<Lump>();
    readonly standing: Lump;
    /** The mass that has turned to dust, and the bonds that loads and collisions have broken. */
    readonly tally = { dust: 0, overloaded: 0 };
    private shown: View = 'plain';
    private steps = 0;
    private hasOverflowed = false;

    constructor(
        private readonly host: Host,
        private readonly dust: Dust,
        { structure, fabric }: Building,
    ) {
        this.world.timestep = STEP;
        this.world.createCollider(
            RAPIER.ColliderDesc.cuboid(2 * REACH, 5, 2 * REACH)
                .setTranslation(0, -5, 0)
                .setFriction(0.9)
                .setCollisionGroups(GROUND),
        );
        this.standing = this.add(structure.clone(), fabric);
        this.draw();
    }

    set view(view: View) {
        this.shown = view;
        for (const lump of this.lumps) lump.isStale = true;
        this.draw();
    }

    step(): void {
        this.steps++;
        if (this.standing.isBusy && this.shown === 'stress' && this.steps % STEPS_BETWEEN_STRESS_VIEWS === 0)
            this.standing.isStale = true;
        this.settle();
        const moving = [...this.lumps].filter((lump) => lump.isLoose && !lump.body.isSleeping());
        const earlier = new Map(moving.map((lump) => [lump, new Motion(lump.body)]));
        this.world.step();
        for (const lump of moving) lump.follow();
        if (this.steps % BEARING.steps === 0)
            for (const lump of moving)
                if (lump.mass > BEARING.mass && lump.pieces.size > 1) crushFeet(this.world, lump, BEARING.mass);
        this.answer(passOnImpacts(this.world, earlier));
        this.clearAway(moving);
        this.draw();
    }

    /** Steps the structures that have work, and makes a lump of each group that comes loose. */
    settle(): void {
        for (const lump of [...this.lumps]) {
            if (!lump.isBusy) continue;
            const motion = new Motion(lump.body);
            const { broken, loose, removed } = lump.step();
            if (!lump.isBusy && !lump.isLoose && this.shown === 'stress') lump.isStale = true;

            const overloaded = broken.filter(({ cause }) => cause === 'stress');
            this.tally.overloaded += overloaded.length;
            const cracks = overloaded.map(({ center }) => lump.object.localToWorld(new Vector3().copy(center)));
            for (const crack of cracks.slice(0, 3)) this.dust.puff(crack, lump.fabric.stuffs[0].dust, 1, 0.4);

            if (loose.length > 0 || removed.length > 0) {
                const made = this.part(lump, loose, motion);
                if (!lump.isLoose) for (const group of made) letGo(group, cracks);
            }
            lump.beforeImpact = undefined;
        }
    }

    /** Replaces one piece with its shards, which fly off at about `velocity`. The point is in the world. */
    shatter(lump: Lump, piece: number, point: Vector3, velocity: Vector3): number {
        const { fabric, structure } = lump;
        const stuff = lump.stuffOf(piece);
        const { mesh } = structure.merge({ pieces: [piece], colliders: false });
        if (mesh.indices.length === 0) return 0;
        const { min, max } = structure.getPiece(piece).bounds;
        const whole = makeSolid({ mesh, materials: fabric.materials });
        const { pieces } = whole.shatter({
            pattern: stuff.pattern,
            count: stuff.shards,
            seed: randomSeed(),
            impact: lump.toLocal(point).clamp(new Vector3().copy(min), new Vector3().copy(max)),
            pieces: { capMaterial: stuff === GLASS ? fabric.stuffs.indexOf(GLASS) : fabric.inside, collider: false },
        });
        whole.dispose();
        structure.remove(piece);
        lump.isBusy = true;

        const motion = new Motion(lump.body);
        for (const { solid } of pieces) {
            const shard = this.add(
                new Structure([solid], { loose: true, materials: [stuff] }),
                { ...fabric, stuffs: [stuff] },
                lump,
            );
            solid.dispose();
            shard.carryOn(motion);
            shard.push(randomVector(1.2).add(velocity), randomVector(6));
        }
        return pieces.length;
    }

    /** Shatters the panes that reach into a ball, and returns the number of shards. */
    shatterPanes(lump: Lump, point: Vector3, radius: number, velocity: Vector3): number {
        let shards = 0;
        for (const piece of lump.piecesNear(point, radius)) {
            if (lump.stuffOf(piece) !== GLASS || lump.structure.getPiece(piece).mass < PANE) continue;
            shards += this.shatter(lump, piece, point, velocity);
        }
        return shards;
    }

    /** The first thing that a ray meets. */
    pick(ray: Ray): Target | undefined {
        const ground = ray.distanceToPlane(new Plane(new Vector3(0, 1, 0)));
        let nearest: { distance: number; lump?: Lump } = { distance: ground ?? Infinity };
        for (const lump of this.lumps) {
            const distance = lump.cast(ray);
            if (distance !== undefined && distance < nearest.distance) nearest = { distance, lump };
        }
        if (!nearest.lump && nearest.distance > 2 * REACH) return undefined;
        return { point: ray.at(nearest.distance, new Vector3()), lump: nearest.lump };
    }

    /** A lump that has lost a piece since its last step waits for its next. */
    draw(): void {
        for (const lump of this.lumps)
            if (lump.isStale && lump.structure.info.presentCount === lump.pieces.size) redraw(lump, this.shown);
    }

    dispose(): void {
        for (const lump of this.lumps) lump.dispose();
        this.world.free();
        this.object.removeFromParent();
    }

    private add(structure: Structure, fabric: Fabric, parent?: Lump): Lump {
        const lump = new Lump(structure, fabric, this.world, parent);
        this.lumps.add(lump);
        this.object.add(lump.object);
        return lump;
    }

    private remove(lump: Lump): void {
        this.tally.dust += lump.mass;
        this.lumps.delete(lump);
        lump.dispose();
    }

    private part(lump: Lump, groups: LooseGroup[], motion: Motion): Lump[] {
        // Rapier stopped the lump as if it could not break. Since it did, its parts go on.
        if (lump.beforeImpact) {
            motion.velocity.lerp(lump.beforeImpact.velocity, FOLLOW_THROUGH);
            motion.spin.lerp(lump.beforeImpact.spin, FOLLOW_THROUGH);
        }
        const made: Lump[] = [];
        for (const { structure, mass, density } of groups) {
            if (mass.volume * density >= CRUMB) {
                made.push(this.add(structure, lump.fabric, lump));
            } else {
                this.tally.dust += mass.volume * density;
                structure.dispose();
            }
        }
        for (const group of made) {
            group.carryOn(motion);
            if (!lump.isLoose || lump.mass < CRUSHING.mass || group.pieces.size > 2) continue;
            group.ghost();
            group.push(
                group.center.sub(lump.center).setY(0).setLength(CRUSHING.speed).add(randomVector(1)),
                randomVector(3),
            );
        }
        if (lump.pieces.size === 0) this.remove(lump);
        else if (lump.isLoose) lump.carryOn(motion);
        // Rubble that sleeps on a part that has gone would stay in the air.
        if (!lump.isLoose) for (const other of this.lumps) if (other.isLoose) other.body.wakeUp();
        return made;
    }

    private answer(impacts: Impact[]): void {
        const heavy = impacts.filter(({ lump, speed }) => lump.mass * speed > 900);
        for (const { lump, point, speed } of heavy.slice(0, 3)) {
            this.dust.puff(point, lump.fabric.stuffs[0].dust, 1, Math.min(0.3 + 0.07 * speed, 1));
            this.host.shake(Math.min((lump.mass * speed) / 12_000, 7));
        }
        for (const { lump, point } of impacts) this.shatterPanes(lump, point, 1.5, new Vector3());
    }

    private clearAway(moving: Lump[]): void {
        for (const lump of moving) if (this.lumps.has(lump) && !(lump.center.length() < REACH)) this.remove(lump);
        const excess = this.lumps.size - MAX_LUMPS;
        if (excess <= 0) return;
        const rubble = [...this.lumps].filter((lump) => lump.isLoose).sort((a, b) => a.mass - b.mass);
        for (const lump of rubble.slice(0, excess)) {
            this.dust.puff(lump.center, lump.fabric.stuffs[0].dust, 1, 0.2);
            this.remove(lump);
        }
        if (!this.hasOverflowed)
            this.host.say(`Past ${counted(MAX_LUMPS, 'lump')} of rubble, the smallest turn to dust.`);
        this.hasOverflowed = true;
    }
}

/** Readies a lump that has just left its building to fall and to break. */
function letGo(lump: Lump, cracks: Vector3[]): void {
    const { reinforcement = 1, stuffs } = lump.fabric;
    if (reinforcement > 1) {
        // Damage is measured against a bond's least strength, which is that in tension.
        const amount = stuffs[0].tension * (1 - Math.max(1 / reinforcement, MIN_HEALTH));
        lump.structure.damage({ shape: 'ray', point: new Vector3(), to: new Vector3(), radius: REACH, amount });
    }
    // A heavy lump would go on standing on its stump, since the two still fit. So the last cracks crumble.
    if (lump.mass > CRUSHING.mass) for (const crack of cracks) lump.free(crack, 0.3);
}
