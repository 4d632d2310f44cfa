import type { CDPSession } from "puppeteer-core";

/** In MB after a collection: the JavaScript heap, the DOM's, array buffers, and any WebAssembly memory. */
export async function memoryOf(session: CDPSession): Promise<number> {
  const objectGroup = "memory";
  const { result } = await session.send("Runtime.evaluate", {
    expression: "WebAssembly.Memory.prototype",
    objectGroup,
  });
  const { objects } = await session.send("Runtime.queryObjects", {
    prototypeObjectId: result.objectId!,
    objectGroup,
  });
  const modules = await session.send("Runtime.callFunctionOn", {
    objectId: objects.objectId,
    functionDeclaration:
      "function () { return this.reduce((bytes, memory) => bytes + memory.buffer.byteLength, 0) }",
  });
  await session.send("Runtime.releaseObjectGroup", { objectGroup });
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
  return (usedSize + embedderHeapUsedSize + backingStorageSize + modules.result.value) / 1e6;
}
