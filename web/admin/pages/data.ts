import { byId, element, saveFile } from "../../sdk/dom.ts";
import { acting } from "../actions.ts";
import { backup, command, sendFile } from "../api.ts";
import { count, moment } from "../format.ts";
import { draw, table } from "../parts.ts";
import type { Status, Upload } from "../reports.ts";

const form = byId<HTMLFormElement>("upload");

acting(form, async () => {
  byId("uploaded").replaceChildren();
  const upload = await sendFile<Upload>("upload", form);
  const { accepted, untagged, skipped, problems = [] } = upload;
  byId("uploaded").replaceChildren(
    tally({ accepted, untagged, ...skipped }),
    ...problems.map((problem) => element("code", { class: "error" }, problem)),
  );
  return upload;
});
acting(byId("checkpoint"), () => command("checkpoint"));
acting(byId("backup"), async () => {
  const name = `hashlight-${new Date().toISOString().slice(0, 10)}.zip`;
  saveFile(await backup(), name);
  return { outcome: `Saved all channels as ${name}.` };
});

export function showData({ learner }: Status): void {
  draw("outcomes", learner?.outcomes, () => tally(learner?.outcomes ?? {}));
  const last = learner?.checkpoint
    ? `The last checkpoint is from ${moment(learner.checkpoint)}.`
    : "There is no checkpoint yet.";
  byId("checkpointed").textContent = `${last} Writing one takes deleted posts off the disk.`;
}

function tally(outcomes: Record<string, number>): HTMLElement {
  const rows = Object.entries(outcomes)
    .filter(([, posts]) => posts > 0)
    .toSorted(([, a], [, b]) => b - a)
    .map(([outcome, posts]) => [outcome, count(posts)]);
  return table(["Outcome", ">Posts"], rows, "None has come yet.");
}
