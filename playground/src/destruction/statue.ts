// The player's own model as a structure: shattered beforehand, bonded again, and stood on a plinth.
import { meshBounds, poseMesh, Solid, Structure, transformMesh, type Mesh, type Placement } from 'sunder-geometry';
import { Matrix4, Vector3 } from 'three';
import { currentPose, loadModel } from '../kit/model';
import { makeSolid } from '../kit/solid';
import { blockMesh, box } from './blocks';
import type { Building } from './site';
import { BRICK, brokenFace, masonry, type Stuff } from './stuff';

const PLINTH = 0.4;
const PLACE = { foot: new Vector3(0, PLINTH - 0.02, 0), room: new Vector3(12, 8.5, 9) };
const CELLS = 110;
/** Its joints bear at least this many times the most that its own weight puts on one. */
const SAFETY = 2;
/** Parts that do not quite touch are bonded across the least of these gaps that holds them up. */
const GAPS = [0.03, 0.15, 0.5];
/** So few pieces are left to fall, since each further trial is a wait. */
const STRAYS = 3;
const MAX_SETTLING_STEPS = 60;

export async function loadStatue(file: File): Promise<Building> {
    const model = await loadModel(file, PLACE);
    const pose = currentPose(model.makeObject());
    const mesh = pose ? poseMesh(model.mesh, pose) : model.mesh;
    const inside = model.materials.length;
    const materials = [...model.materials, brokenFace({ color: '#d9c7a8' }), masonry()];

    const solids = [makePlinth(mesh, inside + 1)];
    try {
        solids.push(...shatter(makeSolid({ mesh, materials }), inside));
        const placements = solids.map((_, solid) => ({
            solid,
            anchored: solid === 0,
            transform: new Matrix4().elements,
        }));
        const { touchDistance, reinforcement } = findFooting(solids, placements);
        const stuff = strengthened(reinforcement);
        const structure = new Structure(solids, { placements, materials: [stuff], touchDistance });
        return { name: file.name, structure, fabric: { stuffs: [stuff], materials, inside, reinforcement } };
    } finally {
        for (const solid of solids) solid.dispose();
    }
}

function makePlinth(model: Mesh, material: number): Solid {
    const { min, max } = meshBounds(model);
    const { transform } = box(
        { stuff: BRICK, colors: [] },
        [min.x - 0.4, 0, min.z - 0.4],
        [max.x + 0.4, PLINTH, max.z + 0.4],
    );
    return new Solid(transformMesh(blockMesh(material, '#8b8785'), transform.elements));
}

/** Disposes of the whole. */
function shatter(whole: Solid, capMaterial: number): Solid[] {
    try {
        return whole
            .shatter({ count: CELLS, pieces: { capMaterial, collider: false } })
            .pieces.map(({ solid }) => solid);
    } finally {
        whole.dispose();
    }
}

function strengthened(factor: number): Stuff {
    const { tension, compression, shear } = BRICK;
    return { ...BRICK, tension: factor * tension, compression: factor * compression, shear: factor * shear };
}

/** Tries the model out with unbreakable joints, to find what makes it stand, however thin its ankles. */
function findFooting(solids: Solid[], placements: Placement[]): { touchDistance: number; reinforcement: number } {
    const tryGap = (touchDistance: number) => {
        const materials = [strengthened(Infinity)];
        const trial = new Structure(solids, { placements, materials, touchDistance, colliders: false });
        let fallen = 0;
        for (let step = 0; step < MAX_SETTLING_STEPS && !trial.info.atRest; step++) {
            for (const { structure, pieces } of trial.step({ meshes: false, colliders: false }).loose) {
                fallen += pieces.length;
                structure.dispose();
            }
        }
        const reinforcement = Math.max(1, SAFETY * greatestUsage(trial));
        trial.dispose();
        return { touchDistance, reinforcement, fallen };
    };
    let best = tryGap(GAPS[0]);
    for (const gap of GAPS.slice(1)) {
        if (best.fallen <= STRAYS) break;
        const next = tryGap(gap);
        if (next.fallen < best.fallen) best = next;
    }
    return best;
}

/** The greatest share of its strength that any bond would use if it were of brick. */
function greatestUsage(structure: Structure): number {
    let usage = 0;
    for (let index = structure.info.bondCount - 1; index >= 0; index--) {
        const { tension, compression, shear } = structure.getBond(index);
        usage = Math.max(usage, tension / BRICK.tension, compression / BRICK.compression, shear / BRICK.shear);
    }
    return usage;
}
