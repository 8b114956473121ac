// Flat shapes, sprites and 2D ground.
import { Ground, Shape } from 'sunder-geometry';

import { between, many, v, type Prepare, type Workload } from './models.js';

function flower(count: number): number[] {
    return many(count, (i) => {
        const angle = (2 * Math.PI * i) / count;
        const radius = 7 + 3 * Math.cos(9 * angle) + between(-10, 10) / count;
        return [radius * Math.cos(angle), radius * Math.sin(angle)];
    }).flat();
}

function onShape(pointCount: number, times: number, work: (shape: Shape) => unknown): Prepare {
    return () => {
        const shape = new Shape({ points: flower(pointCount) });
        return () => many(times, () => work(shape));
    };
}

function cutBothWays(shape: Shape): void {
    const [from, to] = [v(-12, between(-5, 5)), v(12, between(-5, 5))];
    shape.cut({ knife: 'line', points: [from, to] });
    shape.cut({ knife: 'path', points: [from, v(between(-2, 2)), to] });
}

function prepareSprite(): () => void {
    const side = 256;
    const alpha = (i: number) => (Math.sin((i % side) / 9) + Math.sin(i / side / 13) > 0 ? 255 : 0);
    const pixels = Uint8Array.from(many(side * side, (i) => [0, 0, 0, alpha(i)]).flat());
    return () => Shape.traceSprite({ pixels, width: side, height: side });
}

function digGround(): void {
    const ground = new Ground(new Shape({ points: [0, 0, 48, 0, 48, 24, 0, 24] }), { tileSize: 8 });
    for (let hole = 0; hole < 60; ++hole) {
        ground.stamp({ center: v(between(0, 48), between(0, 24)), radius: 1.5 });
        ground.detach();
        ground.takeChanges();
    }
}

export const flatWorkloads: Workload[] = [
    { ms: 0.44, prepare: onShape(3000, 1, (shape) => shape.triangulate()) },
    { ms: 0.38, prepare: onShape(1000, 10, cutBothWays) },
    { ms: 0.26, prepare: onShape(1000, 10, (shape) => shape.stamp({ center: v(between(-8, 8), 3), radius: 2 })) },
    { ms: 0.91, prepare: onShape(400, 1, (shape) => shape.shatter({ count: 20 }).map((shard) => shard.getCollider())) },
    { ms: 2, prepare: prepareSprite },
    { ms: 7.1, prepare: () => digGround },
];
