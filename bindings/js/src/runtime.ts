// The WebAssembly instance, its memory, and the rules for a call into it.
import { SunderError, type ErrorCode } from './error.js';
import type { Functions } from './generated/exports.js';

export interface Exports extends Functions {
    memory: WebAssembly.Memory;
    malloc: (size: number) => number;
    free: (block: number) => void;
    field_callback: () => number;
    pack_matrices: (numbers: number, count: number) => void;
    _initialize: () => void;
}

/** The most that keeps every address a positive 32-bit integer. */
export const largestMemory = 2 ** 31 - 2 ** 16;
const pageSize = 2 ** 16;
/** WASI's EBADF. */
const badFile = 8;
const scratchSize = 2 ** 16;
const statusCodes: ErrorCode[] = ['invalidArgument', 'limitExceeded', 'outOfMemory', 'badData', 'unsupported'];

export let wasm: Exports;
/** The instance that works now, if any. Objects remember the one that made them. */
export let running: Exports | undefined;
/** All of memory. Growth replaces it, so read this variable again after anything that may allocate. */
export let view: DataView<ArrayBuffer>;

let memoryLimit = largestMemory;
let scratchTop = 0;
let scratchEnd = 0;
let stopped: SunderError | undefined;
const cleanUps: (() => void)[] = [];

/** The function that `field_callback` stands for. */
export const field: { sample: (point: number, entry: number) => number } = { sample: () => 0 };

export const imports: WebAssembly.Imports = {
    env: {
        grow_memory: growMemory,
        sample_field: (point: number, entry: number) => field.sample(point, entry),
        // The core has no exceptions here, and aborts for one reason alone.
        abort: () => {
            throw stop(new SunderError('outOfMemory', `out of memory: the limit is ${memoryLimit} bytes`));
        },
    },
    // The standard libraries would print a message before they abort. There is no file to print to.
    wasi_snapshot_preview1: { fd_write: () => badFile, fd_seek: () => badFile, fd_close: () => badFile },
};

export function start(instance: WebAssembly.Instance, maxMemory: number): void {
    wasm = instance.exports as unknown as Exports;
    memoryLimit = maxMemory;
    renewView();
    wasm._initialize();
    scratchTop = wasm.malloc(scratchSize);
    scratchEnd = scratchTop + scratchSize;
    running = wasm;
}

/** A call that was cut short ran no destructors, so the instance cannot be trusted again. */
function stop(error: SunderError): SunderError {
    running = undefined;
    stopped = error;
    return error;
}

function renewView(): void {
    view = new DataView(wasm.memory.buffer);
}

/** Growing is slow, so it takes half as much again as there is, unless the engine refuses that. */
function growMemory(signedSize: number): number {
    const needed = signedSize >>> 0;
    if (needed > memoryLimit) return 0;
    const ample = Math.min(Math.max(needed, view.byteLength * 1.5), memoryLimit);
    return Number(growTo(ample) || growTo(needed));
}

function growTo(size: number): boolean {
    try {
        wasm.memory.grow(Math.ceil((size - view.byteLength) / pageSize));
    } catch {
        return false;
    }
    renewView();
    return true;
}

export function needRunning(): void {
    if (running) return;
    const message = stopped ? `Sunder has stopped (${stopped.message}): call init() again` : 'await init() first';
    throw new SunderError('notReady', message, { cause: stopped });
}

/** Every use of the instance goes through this. What `work` reserves or defers lasts until it returns. */
export function call<T>(work: () => T): T {
    needRunning();
    const top = scratchTop;
    const owed = cleanUps.length;
    try {
        return work();
    } catch (error) {
        if (!(error instanceof WebAssembly.RuntimeError)) throw error;
        throw stop(new SunderError('notReady', `a fault in Sunder: ${error.message}`, { cause: error }));
    } finally {
        scratchTop = top;
        if (cleanUps.length > owed) cleanUp(owed);
    }
}

function cleanUp(keep: number): void {
    const steps = cleanUps.splice(keep).reverse();
    if (running) for (const step of steps) step();
}

export function defer(step: () => void): void {
    cleanUps.push(step);
}

/** Memory for the current call, aligned to 8 bytes. */
export function reserve(size: number): number {
    if (size <= scratchEnd - scratchTop) {
        const at = scratchTop;
        scratchTop += (size + 7) & ~7;
        return at;
    }
    const block = size <= memoryLimit ? wasm.malloc(size) : 0;
    if (block === 0) {
        throw new SunderError('limitExceeded', `${size} bytes of input do not fit in the limit of ${memoryLimit}`);
    }
    defer(() => wasm.free(block));
    return block;
}

export function clear(at: number, size: number): void {
    for (let i = 0; i < size; ++i) view.setUint8(at + i, 0);
}

export function readText(at: number): string {
    const bytes = new Uint8Array(view.buffer, at);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

export function check(status: number): void {
    if (status !== 0)
        throw new SunderError(statusCodes[status - 1] ?? 'unsupported', readText(wasm.sunder_last_error()));
}

/** Runs a function whose last argument receives a pointer. */
export function getPointer(fill: (out: number) => number): number {
    const out = reserve(4);
    check(fill(out));
    return view.getInt32(out, true);
}

/** An object that calls share, such as a list for their results. Each instance makes its own when first asked. */
export function shared(make: () => { pointer: number }): () => number {
    let owner: Exports | undefined;
    let pointer = 0;
    return () => {
        if (owner !== wasm) {
            pointer = make().pointer;
            owner = wasm;
        }
        return pointer;
    };
}

export const workspace = shared(() => ({ pointer: getPointer(wasm.sunder_make_workspace) }));
