import { byId, element } from "../../sdk/dom.ts";
import { acting, actionButton } from "../actions.ts";
import { command, report } from "../api.ts";
import { count } from "../format.ts";
import { badge, bar, draw, empty, line, table, tagAddress, tagLink } from "../parts.ts";
import type { Status } from "../reports.ts";

const form = byId<HTMLFormElement>("moderate");
const sought = byId<HTMLInputElement>("tag");
let shownSubject = "";

byId("look-up").addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = tagAddress(tagsIn(sought.value)[0] ?? "");
});

const typed = (name: string) => tagsIn(String(new FormData(form).get(name)));
const nameAction = () => (byId("apply").textContent = typed("into").length ? "Merge" : "Block");
form.addEventListener("input", nameAction);
acting(form, async () => {
  const outcome = await command("moderation", { tags: typed("tags"), into: typed("into").join(" ") });
  form.reset();
  nameAction();
  return outcome;
});

export async function showTags({ moderation }: Status, subject: string): Promise<void> {
  draw("moderation", moderation, () => {
    const rows = moderation.map(({ tag, into }) => [
      tagLink(tag),
      into ? line(badge("merged into"), tagLink(into)) : badge("blocked", "bad"),
      actionButton("Allow", `#${tag}`, () => command("moderation", { tags: [tag], undo: true })),
    ]);
    return table(
      ["Tag", "Rule", ">Undo"],
      rows,
      "No tag is blocked by hand. Offensive tags are never offered anyway.",
    );
  });

  if (subject !== shownSubject) sought.value = (shownSubject = subject) && `#${subject}`;
  const found = subject ? await report("related", { tag: subject }) : undefined;
  if (subject !== shownSubject) return;
  draw("related", found, () => {
    if (!found) return empty("Look up a tag, or click one anywhere in the console.");
    if (found.uses === 0) return empty(`No post in the window has #${subject}.`);
    const rows = found.related.map(({ tag, correlation, together }) => [
      tagLink(tag),
      bar(correlation, correlation.toFixed(2)),
      count(together),
    ]);
    return [
      element("p", { class: "muted" }, `#${found.tag} is in ${count(found.uses)} of the window’s posts.`),
      table(["Tag", "Correlation", ">Posts together"], rows, "It is not used with other tags."),
    ];
  });
}

function tagsIn(text: string): string[] {
  return text.split(/[\s,#＃]+/).filter(Boolean);
}
