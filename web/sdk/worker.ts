// The entry of a page's Web Worker. Its first message is the settings; the rest are calls on the engine.
import { Engine, type EngineSettings } from "./engine/engine.ts";
import { messageOf } from "./errors.ts";
import type { Status } from "./status.ts";

export interface Call {
  id: number;
  method: keyof Engine;
  args: unknown[];
}

export type Reply = { id: number; result?: unknown; error?: string } | { status: Status };

const reply = (message: Reply) => postMessage(message);

onmessage = ({ data: settings }: MessageEvent<EngineSettings>) => {
  const engine = new Engine(settings, (status) => reply({ status }));
  onmessage = async ({ data: { id, method, args } }: MessageEvent<Call>) => {
    try {
      reply({ id, result: await Reflect.apply(engine[method], engine, args) });
    } catch (error) {
      reply({ id, error: messageOf(error) });
    }
  };
};
