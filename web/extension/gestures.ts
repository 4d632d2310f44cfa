import type { Source } from "../sdk/widget/widget.ts";
import { ask, subscribe } from "./messages.ts";

/** Events that only a person can cause. `input` and `focus` are not among them: a script can get those trusted. */
const GESTURES = ["keydown", "beforeinput", "compositionend", "paste", "pointerup"];
// An editor may take a few steps, and a moment, to show one keystroke.
const DRAFTS_PER_GESTURE = 4;
const GESTURE_LASTS_MS = 2000;

/**
 * The background as a widget's source, which answers only for drafts that follow a real gesture.
 * A page that fills the box with texts of its own gets no suggestions for them.
 */
export function gatedSource(onGesture: () => void, signal: AbortSignal): Source {
  let allowance = 0;
  let gestureAt = 0;
  let admitted: string | undefined;

  const noteGesture = ({ isTrusted }: Event) => {
    if (!isTrusted) return;
    allowance = DRAFTS_PER_GESTURE;
    gestureAt = performance.now();
    onGesture();
  };
  for (const type of GESTURES) addEventListener(type, noteGesture, { capture: true, signal });

  return {
    async answer(text, options) {
      const writing = text !== admitted;
      if (writing && (allowance-- <= 0 || performance.now() - gestureAt > GESTURE_LASTS_MS)) {
        return { suggestions: [] };
      }
      admitted = text;
      return ask("answer", text, options, writing);
    },
    accept: (tag) => ask("learn", "accept", tag),
    dismiss: (tag) => ask("learn", "dismiss", tag),
    status: () => ask("status"),
    subscribe,
  };
}
