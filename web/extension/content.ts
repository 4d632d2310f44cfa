// Runs in the page's tab: puts the widget on the compose box in use, and on nothing else.
import { EDITABLE, fieldOf } from "../sdk/widget/field.ts";
import { Widget } from "../sdk/widget/widget.ts";
import { gatedSource } from "./gestures.ts";
import { ask } from "./messages.ts";
import { watchForSending } from "./sent.ts";
import { onSettingChanged, setting } from "./settings.ts";
import { isComposeBox, kindOf, type Site, sites } from "./sites.ts";

declare global {
  /** Lives in the content script's own world, where the page cannot see it. */
  var hashlightStarted: true | undefined;
}

function start(): void {
  let site: Site | undefined;
  let current: { box: Element; site: Site; released: AbortController } | undefined;
  const running = new AbortController();
  const source = gatedSource(followFocus, running.signal);

  function followFocus(): void {
    // An update or removal of the extension leaves this script behind, with nobody to ask.
    if (!chrome.runtime?.id) {
      site = undefined;
      running.abort();
    }
    // A box can go, or turn private, while it is in use. This runs before each keystroke reaches it.
    if (current && (current.site !== site || !current.box.isConnected || !isComposeBox(current.box, site)))
      release();

    const box = focusedElement();
    if (!site || !box?.matches(EDITABLE) || box === current?.box || !isComposeBox(box, site)) return;
    release();
    current = { box, site, released: new AbortController() };
    const { signal } = current.released;
    const widget = new Widget(box, source, { network: site.network });
    signal.addEventListener("abort", () => widget.detach());
    watchForSending(fieldOf(box), site, (text) => void ask("learn", "remember", text), signal);
  }

  function release(): void {
    current?.released.abort();
    current = undefined;
  }

  async function readChoice(): Promise<void> {
    const kind = kindOf(location.hostname, await setting("sites"));
    site = kind && sites[kind];
    followFocus();
  }

  addEventListener("focusin", followFocus, { capture: true, signal: running.signal });
  onSettingChanged("sites", readChoice);
  void readChoice();
}

function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

// Switching a site on injects this script into its open tabs, some of which may have it already.
if (!globalThis.hashlightStarted) start();
globalThis.hashlightStarted = true;
