// Clang's counters, read from the module's memory. Debian's Clang has no runtime for them on WebAssembly.
// The layout is that of version 10 of the raw profile, in LLVM's profile/InstrProfData.inc.
import { wasm } from '../../bindings/js/dist/runtime.js';

const magicFor32Bits = 0xff6c70726f665281n;
const recordSize = 48;
const lastValueKind = 2;

function addressOf(symbol: string): number {
    const global: unknown = Reflect.get(wasm, symbol);
    if (!(global instanceof WebAssembly.Global)) throw new Error(`the module does not count: it has no ${symbol}`);
    return global.value as number;
}

/** `data` has a record for each function, `cnts` their counters, and `names` their names. */
function section(name: 'data' | 'cnts' | 'names'): Buffer {
    const start = addressOf(`__start___llvm_prf_${name}`);
    return Buffer.from(wasm.memory.buffer, start, addressOf(`__stop___llvm_prf_${name}`) - start);
}

function liveCounts(): BigUint64Array {
    const { buffer, byteOffset, length } = section('cnts');
    return new BigUint64Array(buffer, byteOffset, length / 8);
}

export class Counters {
    private kept = new Float64Array(liveCounts().length);

    reset(): void {
        liveCounts().fill(0n);
    }

    /** Adds what was counted since the reset, times a factor. */
    keep(factor: number): void {
        const counts = liveCounts();
        this.kept = this.kept.map((sum, i) => sum + Math.ceil(factor * Number(counts[i])));
    }

    toRawProfile(): Buffer {
        const [records, names] = [section('data'), section('names')];
        const header = {
            magic: magicFor32Bits,
            version: Buffer.from(wasm.memory.buffer).readBigUInt64LE(addressOf('__llvm_profile_raw_version')),
            binaryIdsSize: 0,
            recordCount: records.length / recordSize,
            paddingBeforeCounters: 0,
            counterCount: this.kept.length,
            paddingAfterCounters: 0,
            bitmapSize: 0,
            paddingAfterBitmap: 0,
            namesSize: names.length,
            countersFromRecords: (section('cnts').byteOffset - records.byteOffset) >>> 0,
            bitmapFromRecords: 0,
            namesAddress: names.byteOffset,
            virtualTableCount: 0,
            virtualTableNamesSize: 0,
            lastValueKind,
        };
        const words = (numbers: Iterable<number | bigint>) => Buffer.from(BigUint64Array.from(numbers, BigInt).buffer);
        const padding = Buffer.alloc(-names.length & 7);
        return Buffer.concat([words(Object.values(header)), records, words(this.kept), names, padding]);
    }
}
