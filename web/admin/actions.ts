import { byId, element } from "../sdk/dom.ts";
import { messageOf } from "../sdk/errors.ts";
import type { Outcome } from "./reports.ts";

const OUTCOME_SHOWN_MS = 8000;

/** Hears `done` after each action, when what is on screen may be out of date. */
export const actions = new EventTarget();

/** Makes a button, or a form by its first button, carry out an action and tell its outcome. */
export function acting<Control extends HTMLElement>(
  control: Control,
  action: () => Promise<Outcome>,
): Control {
  let busy = false;
  control.addEventListener(control instanceof HTMLFormElement ? "submit" : "click", async (event) => {
    event.preventDefault();
    if (busy) return;
    control.ariaBusy = String((busy = true));
    byId("outcome").replaceChildren();
    try {
      const notice = tell((await action()).outcome, "good");
      setTimeout(() => notice.remove(), OUTCOME_SHOWN_MS);
    } catch (error) {
      tell(messageOf(error), "bad");
    }
    control.ariaBusy = String((busy = false));
    actions.dispatchEvent(new Event("done"));
  });
  return control;
}

export function actionButton(label: string, subject: string, action: () => Promise<Outcome>): HTMLElement {
  const attributes = { type: "button", class: "small", "aria-label": `${label} ${subject}` };
  return acting(element("button", attributes, label), action);
}

function tell(text: string, tone: "good" | "bad"): HTMLElement {
  const close = element("button", { type: "button", class: "small" }, "Close");
  const notice = element("div", { class: `toast ${tone}` }, element("p", {}, text), close);
  close.addEventListener("click", () => notice.remove());
  byId("outcome").replaceChildren(notice);
  return notice;
}
