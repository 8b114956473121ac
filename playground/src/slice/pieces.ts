// Solid pieces as rigid bodies and ragdolls: what is drawn, what Rapier moves and what Sunder cuts next.
import { convexHull, ConvexParts, meshBounds, poseMesh } from 'sunder-geometry';
import type { Mesh, Pose, Solid, SolidPiece } from 'sunder-geometry';
import { toGeometry } from 'sunder-geometry/three';
import { Box3, Mesh as ThreeMesh, SkinnedMesh, Vector3, type Object3D, type Scene } from 'three';
import { currentPose, makeSkinned } from '../kit/model';
import type { Physics } from '../kit/physics';
import { discard, shadowed } from '../kit/stage';
import type { Prop } from './props';
import { Rig } from './rig';

export const HULL_TRIANGLES = 60;
const CONVEX_PARTS = 12;

export interface Made extends Pick<SolidPiece, 'solid' | 'mesh' | 'collider' | 'mass'> {
    /** A held prop stays as it was put, even if it could not balance. */
    motion: 'held' | 'rigid' | 'animated' | 'ragdoll';
    /** For a solid that has a skin, the pose in which it was cut. The mesh of a rigid piece is frozen in it. */
    pose?: Pose;
    /** One hull would cover its hollows, so it collides as several convex parts. */
    isConcave?: boolean;
}

export interface Piece extends Made {
    prop: Prop;
    object: ThreeMesh;
    /** In its own space, when it was made. */
    bounds: Box3;
    /** What collides in place of a hull, if it bends. */
    rig?: Rig;
}

/** The motion with which a new piece leaves. */
export interface Leaving {
    push?: Vector3;
    spin?: Vector3;
}

function boundsOf(mesh: Mesh): Box3 {
    const { min, max } = meshBounds(mesh);
    return new Box3(new Vector3().copy(min), new Vector3().copy(max));
}

function hullsOf({ solid, collider, pose, isConcave }: Made): Float32Array[] {
    if (!isConcave) return collider.indices.length > 0 ? [collider.positions] : [];
    const parts = new ConvexParts(solid, { pose, maxParts: CONVEX_PARTS, hullTriangles: HULL_TRIANGLES });
    const hulls = parts.getHulls().map(({ positions }) => positions);
    parts.dispose();
    return hulls;
}

export function centerOf({ object, mass, rig, motion }: Piece): Vector3 {
    return rig && motion === 'ragdoll' ? rig.center : object.localToWorld(new Vector3().copy(mass.center));
}

/** The mesh as it is drawn now, with no skin. */
export function posedMesh({ mesh, object }: Piece): Mesh {
    const pose = currentPose(object);
    return pose ? poseMesh(mesh, pose) : mesh;
}

export class Pieces {
    readonly all = new Set<Piece>();

    constructor(
        private readonly world: Scene,
        private readonly physics: Physics,
    ) {}

    addProp(prop: Prop, solid: Solid): void {
        const mesh = solid.getMesh();
        const object = this.makeObject(prop, mesh);
        object.position.copy(prop.position);
        const pose = currentPose(object);
        const posed = pose ? poseMesh(mesh, pose) : mesh;
        const collider = convexHull(posed.positions, HULL_TRIANGLES);
        const made = { solid, mesh, collider, pose, mass: solid.getMass(pose), isConcave: true };
        this.add({ ...made, motion: pose ? 'animated' : 'held', prop, object, bounds: boundsOf(posed) });
    }

    /** `leave` is given where a new piece's centre is. */
    replace(parent: Piece, made: Made[], leave: (center: Vector3, part: Made) => Leaving): void {
        for (const part of made) {
            const { prop } = parent;
            const piece = { ...part, prop, object: this.makeObject(prop, part.mesh), bounds: boundsOf(part.collider) };
            const center = parent.object.localToWorld(new Vector3().copy(part.mass.center));
            this.add(piece, parent.object, leave(center, part));
        }
        this.remove(parent);
    }

    step(): void {
        for (const { rig, motion, object } of this.all) {
            if (motion === 'animated') rig?.follow(currentPose(object) ?? {});
        }
        this.physics.step();
    }

    remove(piece: Piece): void {
        this.all.delete(piece);
        this.physics.remove(piece.object);
        piece.rig?.dispose();
        if (piece.motion === 'ragdoll' && piece.object instanceof SkinnedMesh) piece.object.skeleton.dispose();
        discard(piece.object);
        piece.solid.dispose();
    }

    private makeObject({ model, materials }: Prop, mesh: Mesh): ThreeMesh {
        return model?.makeObject(mesh, materials) ?? shadowed(new ThreeMesh(toGeometry(mesh), materials));
    }

    private add(piece: Piece, parent?: Object3D, leaving: Leaving = {}): void {
        const { motion, pose, mass, prop } = piece;
        if (pose && prop.model && motion !== 'rigid') {
            const { limbs } = prop.model;
            piece.rig = new Rig(this.physics, piece.solid.getRagdoll(limbs, pose), pose);
            if (motion === 'ragdoll' && parent) {
                const skeleton = piece.rig.drop(parent, limbs.boneParents, leaving.push);
                piece.object = makeSkinned(piece.mesh, prop.materials, skeleton);
            } else piece.rig.hold();
        } else {
            this.physics.add(piece.object, {
                ...leaving,
                parent,
                hulls: hullsOf(piece),
                mass,
                held: motion === 'held',
            });
        }
        this.world.add(piece.object);
        this.all.add(piece);
    }
}
