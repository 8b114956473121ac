import { Solid, type Mesh } from 'sunder-geometry';
import { DoubleSide, type Material } from 'three';

/** Prepares a mesh that is drawn with these materials. Its patches take the next number, and so are not drawn. */
export function makeSolid({ mesh, materials }: { mesh: Mesh; materials: readonly Material[] }): Solid {
    const doubleSided = materials.some(({ side }) => side === DoubleSide);
    return new Solid(mesh, { patchMaterial: materials.length, doubleSided });
}
