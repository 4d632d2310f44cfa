const SUCCESS = 0;
const BAD_DESCRIPTOR = 8;
const NOT_SUPPORTED = 52;
const REALTIME_CLOCK = 0;

/**
 * The little of WASI that the Go runtime needs: clocks, randomness and somewhere to print a panic.
 * The module gets no files, no environment and no network.
 */
export function wasiImports(
  program: WebAssembly.Module,
  memory: () => ArrayBuffer,
  print: (text: string) => void,
): WebAssembly.Imports {
  const view = () => new DataView(memory());

  const emptyList = (count: number, size: number) => {
    view().setUint32(count, 0, true);
    view().setUint32(size, 0, true);
    return SUCCESS;
  };

  const calls: WebAssembly.ModuleImports = {
    args_sizes_get: emptyList,
    environ_sizes_get: emptyList,
    sched_yield: () => SUCCESS,
    // Go asks for preopened folders until it gets this answer.
    fd_prestat_get: () => BAD_DESCRIPTOR,

    clock_time_get(clock: number, _precision: bigint, result: number) {
      const ms = clock === REALTIME_CLOCK ? Date.now() : performance.timeOrigin + performance.now();
      view().setBigUint64(result, BigInt(Math.round(ms * 1e6)), true);
      return SUCCESS;
    },

    random_get(start: number, length: number) {
      crypto.getRandomValues(new Uint8Array(memory(), start, length));
      return SUCCESS;
    },

    // Go polls only to sleep. Waking at once, with no events, is allowed.
    poll_oneoff(_subscriptions: number, _events: number, _count: number, result: number) {
      view().setUint32(result, 0, true);
      return SUCCESS;
    },

    fd_write(_descriptor: number, vectors: number, count: number, result: number) {
      let written = 0;
      for (let at = vectors; at < vectors + 8 * count; at += 8) {
        const length = view().getUint32(at + 4, true);
        print(new TextDecoder().decode(new Uint8Array(memory(), view().getUint32(at, true), length)));
        written += length;
      }
      view().setUint32(result, written, true);
      return SUCCESS;
    },

    proc_exit(code: number) {
      throw new Error(`exit status ${code}`);
    },
  };

  for (const { name } of WebAssembly.Module.imports(program)) calls[name] ??= () => NOT_SUPPORTED;
  return { wasi_snapshot_preview1: calls };
}
