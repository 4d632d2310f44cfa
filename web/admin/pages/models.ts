import { byId } from "../../sdk/dom.ts";
import { acting, actionButton } from "../actions.ts";
import { command, sendFile } from "../api.ts";
import { bytes, count, moment, percent } from "../format.ts";
import { badge, type Content, draw, table, withDetail } from "../parts.ts";
import type { Status, Version } from "../reports.ts";
import { offerTrials } from "./trial.ts";

const push = byId<HTMLFormElement>("push");
const rolloutShare = byId("rollout").querySelector("input")!;

acting(push, () => sendFile("push", push));
acting(byId("rollback"), () => command("rollback"));
acting(byId("rollout"), () => command("rollout", { share: rolloutShare.valueAsNumber }));
acting(byId("finish"), () => command("rollout", { share: 100 }));

export function showModels(status: Status): void {
  const { stable, canary, share = 0, clients, canRollBack } = status;
  const versions = status.versions.toSorted((a, b) => b.number - a.number);
  const learned = stable === "starter" ? "starter" : "learned";

  const row = (number: number, name: string, detail: string, facts: string[]): Content[] => [
    withDetail(name, detail),
    name === stable
      ? badge(canary ? `serving ${100 - share}%` : "serving", "good")
      : name === canary
        ? badge(`serving ${share}%`, "warm")
        : actionButton("Serve", name, () => command("rollback", { version: number })),
    count(clients[name] ?? 0),
    ...facts,
  ];
  draw("versions", [versions, stable, canary, share, clients], () => {
    const origin =
      stable === "starter" ? "Model-written posts, until real ones come" : "Learned from the stream";
    const rows = [
      row(0, learned, origin, ["", "", ""]),
      ...versions.map((version) => row(version.number, `v${version.number}`, version.name, factsOf(version))),
    ];
    return table(["Version", "State", ">Clients", ">Size", ">Hit@3 when pushed", "Pushed"], rows, "");
  });

  byId<HTMLButtonElement>("rollback").disabled = !canRollBack;
  byId("rollout").hidden = !canary;
  draw("canary", [canary, share], () => {
    rolloutShare.valueAsNumber = share;
    return `${canary} goes to`;
  });
  offerTrials(learned, versions);
}

function factsOf({ bytes: size, score, pushed }: Version): string[] {
  const scored = score?.posts
    ? `${percent(score.pushed / score.posts)}, live ${percent(score.live / score.posts)}`
    : "not scored";
  return [bytes(size), scored, moment(pushed)];
}
