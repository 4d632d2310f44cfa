import { methods, type Suggestion } from "../../sdk/answers.ts";
import { byId, element } from "../../sdk/dom.ts";
import { messageOf } from "../../sdk/errors.ts";
import { command } from "../api.ts";
import { bar, draw, table, tagLink } from "../parts.ts";
import type { Version } from "../reports.ts";

const SETTLE_MS = 150;
const form = byId<HTMLFormElement>("trial");
let timer: ReturnType<typeof setTimeout> | undefined;
let trials = 0;

byId("trial-method").append(...methods.map((method) => element("option", {}, method)));
form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(tryDraft, SETTLE_MS);
});

/** Keeps the box for trying a draft in step with the versions that there are. */
export function offerTrials(learned: string, versions: Version[]): void {
  const choices = [[0, learned], ...versions.map(({ number, name }) => [number, `v${number} · ${name}`])];
  const { value } = byId<HTMLSelectElement>("trial-version");
  draw("trial-version", choices, () =>
    choices.map(([number, name]) => new Option(`${name}`, `${number}`, false, `${number}` === value)),
  );
}

async function tryDraft(): Promise<void> {
  const turn = ++trials;
  const { text, version, method } = Object.fromEntries(new FormData(form));
  const result = String(text).trim()
    ? await command<{ suggestions: Suggestion[] }>("try", {
        text,
        method,
        version: Number(version),
        n: 5,
      }).then(
        ({ suggestions }) => tableOf(suggestions),
        (error) => element("p", { class: "error", role: "alert" }, messageOf(error)),
      )
    : "";
  if (turn === trials) byId("tried").replaceChildren(result);
}

function tableOf(suggestions: Suggestion[]): HTMLElement {
  const rows = suggestions.map(({ tag, score, because }) => [
    tagLink(tag),
    bar(score, score.toFixed(2)),
    because.join(", "),
  ]);
  return table(["Tag", "Score", "Because of"], rows, "This version has no tag for the draft.");
}
