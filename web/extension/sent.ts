import type { Field } from "../sdk/widget/field.ts";
import type { Site } from "./sites.ts";

const CHECK_EVERY_MS = 100;
const GIVE_UP_MS = 20_000;

/**
 * Calls `onSent` with a post's text once it was sent: the writer pressed the site's button or
 * Ctrl+Enter, and then, before they did anything else, the box emptied or went away.
 */
export function watchForSending(
  field: Field,
  site: Site,
  onSent: (text: string) => void,
  signal: AbortSignal,
): void {
  let pending: { text: string; since: number } | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const check = (gone = !field.box.isConnected || !field.read().text.trim()) => {
    clearTimeout(timer);
    if (!pending) return;
    if (gone) onSent(pending.text);
    if (gone || signal.aborted || performance.now() - pending.since > GIVE_UP_MS) pending = undefined;
    else timer = setTimeout(() => check(), CHECK_EVERY_MS);
  };

  const onAction = (event: Event) => {
    if (!event.isTrusted) return;
    if (pending) check();
    pending = undefined;
    const text = isSending(event, field, site) ? field.read().text : "";
    if (!text.trim()) return;
    pending = { text, since: performance.now() };
    check();
  };

  addEventListener("click", onAction, { capture: true, signal });
  addEventListener("keydown", onAction, { capture: true, signal });
  // A plain form leaves the page with its box still full.
  addEventListener("pagehide", () => check(true), { signal });
  signal.addEventListener("abort", () => pending && check());
}

function isSending(event: Event, field: Field, site: Site): boolean {
  const path = event.composedPath();
  if (event instanceof KeyboardEvent) {
    return event.key === "Enter" && (event.ctrlKey || event.metaKey) && path.includes(field.box);
  }
  const button = path.find((node) => node instanceof Element && node.matches(site.send)) as
    Element | undefined;
  if (!button || !field.box.isConnected) return false;
  return site.sendLabel?.test((button.getAttribute("value") ?? button.textContent).trim()) ?? true;
}
