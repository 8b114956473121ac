// Reads all the meshes under an Object3D into one space, and makes objects of what a break leaves of them.
//
// That space, the frame, has the position and rotation of the root but the scale of the world. So a pattern is not
// stretched by a scaled model, and a piece has no scale, as physics engines require.
import { DoubleSide, Group, Matrix4, Mesh as ThreeMesh, Quaternion, SkinnedMesh, Vector3 } from 'three';
import type { BufferGeometry, InstancedMesh, LOD, Material, Object3D, Skeleton } from 'three';

import type * as c from '../c.js';
import { SunderError } from '../error.js';
import type { Mesh } from '../mesh-data.js';
import { toGeometry } from './geometry.js';
import type { ModelData } from './model-solid.js';
import { copyLook, freezeColors, fromMesh } from './objects.js';
import { areClose, inverseOf, Rig } from './rig.js';
import { isSkinned } from './skin.js';

export interface BreakableDef {
    /** The material of new faces, or a function that chooses one for each of the surface's. By default the surface's. */
    inside?: Material | ((surface: Material) => Material);
    /** How the meshes are understood, such as `wallThickness`. Lengths are in the units of the world. */
    solid?: Omit<c.SolidDef, 'patchMaterial' | 'lidMaterial'>;
    /** For the colliders of the model and its pieces. The default tolerance is a fiftieth of the whole model. */
    parts?: c.ConvexPartsDef;
}

/** A mesh as it is drawn once. An InstancedMesh gives one for each instance. */
interface Drawn {
    object: ThreeMesh;
    world: Matrix4;
}

/** A mesh as it was when the model was read. */
interface Member {
    object: ThreeMesh;
    geometry: BufferGeometry;
    materials: Material[];
    /** Relative to what carries it. A skin has none, as its bones place it. */
    place: Matrix4 | undefined;
    morphCount: number;
}

function* findDrawn(node: Object3D): Generator<Drawn> {
    if ('isBatchedMesh' in node)
        throw new SunderError('unsupported', `'${node.name}' is a BatchedMesh, which cannot be broken`);
    if ('isMesh' in node && node.layers.mask !== 0 && (node as ThreeMesh).geometry.hasAttribute('position')) {
        const object = node as ThreeMesh;
        if (!('isInstancedMesh' in node)) yield { object, world: node.matrixWorld };
        else yield* findInstances(object as InstancedMesh);
    }
    const levels = 'isLOD' in node ? (node as LOD).levels.map(({ object }) => object) : [];
    for (const child of node.children) {
        if (levels.includes(child) ? child === levels[0] : child.visible) yield* findDrawn(child);
    }
}

function* findInstances(object: InstancedMesh): Generator<Drawn> {
    for (let i = 0; i < object.count; ++i) {
        const world = new Matrix4();
        object.getMatrixAt(i, world);
        yield { object, world: world.premultiply(object.matrixWorld) };
    }
}

/** A scale of zero is a common way to hide a mesh or an instance. */
const drawnUnder = (root: Object3D): Drawn[] => [...findDrawn(root)].filter(({ world }) => world.determinant() !== 0);

/** @internal `updateWorldMatrix` alone would leave the bind matrices of skinned meshes behind. */
export function updateMatrices(object: Object3D): void {
    object.updateWorldMatrix(true, false);
    object.updateMatrixWorld(true);
}

/** @internal */
export function decompose(matrix: Matrix4): { position: Vector3; rotation: Quaternion; scale: Vector3 } {
    const parts = { position: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };
    matrix.decompose(parts.position, parts.rotation, parts.scale);
    parts.rotation.normalize();
    return parts;
}

function withoutScale(matrix: Matrix4): Matrix4 {
    const { position, rotation } = decompose(matrix);
    return new Matrix4().compose(position, rotation, new Vector3(1, 1, 1));
}

/** @internal What a model and all of its pieces share on the side of three.js. */
export class Model {
    readonly rig: Rig;
    readonly members: Member[] = [];
    /** For each material of the surface, that of the caps under it. */
    readonly capMaterials: number[] = [];
    readonly #materials: Material[] = [];
    /** From the root's own space to the frame. */
    readonly #scale: Matrix4;
    /** Every mesh that was found, with those that have no triangles. */
    readonly #found: Member[] = [];

    private constructor(readonly root: Object3D) {
        const fromWorld = inverseOf(this.frame());
        this.#scale = fromWorld.clone().multiply(root.matrixWorld);
        this.rig = new Rig(root, fromWorld);
    }

    static read(root: Object3D, def: BreakableDef): { model: Model; data: ModelData } {
        updateMatrices(root);
        const model = new Model(root);
        const members = model.#readMembers(def.inside !== undefined);
        if (members.length === 0)
            throw new SunderError('invalidArgument', 'the object has no visible mesh with triangles');
        const doubleSided = model.#materials.some(({ side }) => side === DoubleSide);
        for (const surface of [...model.#materials]) {
            const inside = typeof def.inside === 'function' ? def.inside(surface) : def.inside;
            model.capMaterials.push(model.#numberOf(inside ?? surface));
        }
        // What lies under a cap is more of the same.
        for (let id = model.capMaterials.length; id < model.#materials.length; ++id) model.capMaterials.push(id);
        const solid = { doubleSided, ...def.solid, patchMaterial: model.#materials.length + 1 };
        return { model, data: { members, solid, parts: { ...def.parts } } };
    }

    /** From the frame to the world. */
    frame(): Matrix4 {
        return withoutScale(this.root.matrixWorld);
    }

    /** Whether meshes have come, gone, moved, grown or been given other materials. Poses and morphs do not count. */
    hasChanged(): boolean {
        const drawn = drawnUnder(this.root);
        if (drawn.length !== this.#found.length) return true;
        if (!areClose(this.#scale, inverseOf(this.frame()).multiply(this.root.matrixWorld), 1e-6)) return true;
        return drawn.some((each, i) => {
            const [now, was] = [this.#describe(each), this.#found[i] as Member];
            const objects = ({ object, geometry, materials }: Member) => [
                object,
                geometry,
                materials.length,
                ...materials,
            ];
            const before = objects(was);
            const hasMoved = now.place && was.place && !areClose(now.place, was.place, 1e-6);
            return hasMoved === true || objects(now).some((value, k) => value !== before[k]);
        });
    }

    /** `drawn` has, for each member, the mesh that draws it now. */
    morphWeights(drawn: readonly (ThreeMesh | null)[]): number[] {
        return this.members.flatMap(({ morphCount }, i) =>
            Array.from({ length: morphCount }, (_, morph) => drawn[i]?.morphTargetInfluences?.[morph] ?? 0),
        );
    }

    /** Makes a mesh for each member of which a piece shows something. It looks like the one in `like`. */
    build(
        meshes: readonly (Mesh | null)[],
        like: readonly (ThreeMesh | null)[],
    ): { group: Group; drawn: (ThreeMesh | null)[] } {
        const group = new Group();
        let skeleton: Skeleton | undefined;
        const drawn = this.members.map((member, i) => {
            const mesh = meshes[i];
            if (!mesh?.submeshes.some(({ material }) => material !== mesh.patchMaterial)) return null;
            const source = like[i] ?? member.object;
            const def = { original: member.geometry };
            const geometry = toGeometry(freezeColors(mesh, def, source.morphTargetInfluences), def);
            const material = this.#takeMaterials(geometry);
            const object = mesh.bones ? new SkinnedMesh(geometry, material) : new ThreeMesh(geometry, material);
            if (isSkinned(object)) object.bind((skeleton ??= this.rig.makeSkeleton()), new Matrix4());
            copyLook(source, object);
            group.add(object);
            return object;
        });
        return { group, drawn };
    }

    /** Numbers a geometry's groups from 0, and gives their materials. With only one, it is a single draw call. */
    #takeMaterials(geometry: BufferGeometry): Material | Material[] {
        const used = [...new Set(geometry.groups.map((group) => group.materialIndex ?? 0))];
        for (const group of geometry.groups) group.materialIndex = used.indexOf(group.materialIndex ?? 0);
        const materials = used.map((id) => (this.#materials[id] ?? this.#materials[0]) as Material);
        return materials.length === 1 ? (materials[0] as Material) : materials;
    }

    #numberOf(material: Material): number {
        const known = this.#materials.indexOf(material);
        return known >= 0 ? known : this.#materials.push(material) - 1;
    }

    #describe({ object, world }: Drawn): Member {
        const place = isSkinned(object) ? undefined : inverseOf(this.rig.carrierOf(object).matrixWorld).multiply(world);
        return { object, geometry: object.geometry, materials: [object.material].flat(), place, morphCount: 0 };
    }

    /** A material for the inside may need normals and UVs, and caps get only the attributes that their mesh has. */
    #readMembers(hasInside: boolean): ModelData['members'] {
        const drawn = drawnUnder(this.root);
        const skins = drawn.map(({ object }) => (isSkinned(object) ? this.rig.addSkin(object) : undefined));
        return drawn.flatMap((each, i) => {
            const member = this.#describe(each);
            this.#found.push(member);
            const mesh = fromMesh(each.object);
            if (mesh.indices.length === 0) return [];
            for (const submesh of mesh.submeshes)
                submesh.material = this.#numberOf(member.materials[submesh.material] as Material);
            if (!skins[i]) Object.assign(mesh, { bonesPerVertex: 0, bones: undefined, weights: undefined });
            if (hasInside && mesh.uvs.length === 0) mesh.uvs.push(new Float32Array((2 * mesh.positions.length) / 3));
            this.members.push({ ...member, morphCount: mesh.morphs.length });
            const def = skins[i] ?? this.rig.addRigid(each.object, each.world);
            return [{ mesh, def, needsNormals: hasInside && !mesh.normals }];
        });
    }
}
