import { setTimeout as sleep } from "node:timers/promises";

/** Repeats a check until it stops throwing. The limit is generous, since it only bounds a failure. */
export async function eventually<T>(check: () => T | Promise<T>, limitMs = 20_000): Promise<T> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(20);
    }
  }
}
