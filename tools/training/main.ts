// Plays the workloads that tell the compiler which code is hot.
//
//     node main.js COUNTING.wasm OUT.profraw    writes how often each branch is taken in a second of each workload
//     node main.js FINISHED.wasm                prints each workload's time, for its `ms`
import { readFileSync, writeFileSync } from 'node:fs';
import { init } from 'sunder-geometry';

import { flatWorkloads } from './flat.js';
import { hitWorkloads } from './hits.js';
import { many, type Workload } from './models.js';
import { Counters } from './profile.js';
import { solidWorkloads } from './solids.js';
import { terrainWorkloads } from './terrain.js';

const workloads = [...solidWorkloads, ...hitWorkloads, ...flatWorkloads, ...terrainWorkloads];

/** The times are written down, and not measured here, so that every build gives the same module. */
function count(): Buffer {
    const counters = new Counters();
    for (const { prepare, ms, weight = 1 } of workloads) {
        const play = prepare();
        counters.reset();
        play();
        counters.keep((weight * 1000) / ms);
    }
    return counters.toRawProfile();
}

function time({ prepare }: Workload): number {
    const play = prepare();
    const start = performance.now();
    play();
    return performance.now() - start;
}

const [, , source, target] = process.argv;
if (!source) throw new Error('usage: node main.js MODULE.wasm [OUT.profraw]');
await init({ wasm: readFileSync(source) });
if (target) writeFileSync(target, count());
else console.table(workloads.map((each) => ({ ms: each.ms, now: +Math.min(...many(9, () => time(each))).toFixed(2) })));
