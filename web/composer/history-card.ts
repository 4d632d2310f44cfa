import { element, saveFile } from "../sdk/dom.ts";
import { messageOf } from "../sdk/errors.ts";
import type { Suggester } from "../sdk/hashlight.js";

/** The controls for the writer's history and muted tags, on the composer and in the extension's options. */
export function historyCard(suggester: Suggester): HTMLElement {
  const outcome = element("p", { id: "history-outcome", class: "muted", role: "status" });
  const attempt = async (action: () => Promise<string>) => {
    outcome.classList.remove("error");
    outcome.textContent = "Working…";
    try {
      const done = await action();
      const { storageProblem } = await suggester.status();
      if (storageProblem) throw new Error(`${done} But the browser could not store it: ${storageProblem}`);
      outcome.textContent = done;
    } catch (error) {
      outcome.classList.add("error");
      outcome.textContent = messageOf(error);
    }
  };

  const button = (attributes: Record<string, string>, label: string, action: () => Promise<string>) => {
    const made = element("button", { type: "button", ...attributes }, label);
    made.addEventListener("click", () => attempt(action));
    return made;
  };

  const picker = (id: string, label: string, action: (file: File) => Promise<string>) => {
    const input = element("input", { id, type: "file", hidden: "" });
    input.addEventListener("change", async () => {
      const file = input.files?.[0];
      if (file) await attempt(() => action(file));
      input.value = "";
    });
    const opener = element("button", { type: "button" }, label);
    opener.addEventListener("click", () => input.click());
    return [opener, input];
  };

  const muted = element("textarea", {
    id: "muted",
    rows: "2",
    placeholder: "#spoilers #crypto",
    dir: "auto",
  });
  muted.addEventListener("change", () =>
    attempt(async () => {
      await suggester.mute(muted.value.split(/[\s,]+|(?=#)/));
      return "Muted tags saved.";
    }),
  );
  const showMuted = async () => {
    const tags = await suggester.muted();
    if (document.activeElement !== muted) muted.value = tags.map((tag) => `#${tag}`).join(" ");
  };
  suggester.subscribe(showMuted);
  void showMuted();

  return element(
    "div",
    { class: "stack" },
    element(
      "p",
      { class: "muted" },
      "Hashlight learns the tags you use from the posts you send. Your X or Mastodon archive gives it a head start. It is read here, and stays here.",
    ),
    element(
      "div",
      { class: "row" },
      ...picker("archive", "Import archive", async (file) => {
        const count = await suggester.importArchive(file);
        return `Read ${count.toLocaleString()} of your public posts.`;
      }),
      button({ id: "export" }, "Export", async () => {
        saveFile(await suggester.exportHistory(), "hashlight.history");
        return "Exported as hashlight.history.";
      }),
      ...picker("restore", "Restore", async (file) => {
        if (!confirm(`Replace this device’s history with ${file.name}?`)) return "";
        await suggester.importHistory(file);
        return "History restored.";
      }),
      button({ id: "wipe", class: "danger" }, "Wipe", async () => {
        if (!confirm("Wipe all that Hashlight has learned from you on this device?")) return "";
        await suggester.wipeHistory();
        return "History wiped.";
      }),
    ),
    element("label", { class: "field" }, "Muted tags", muted),
    outcome,
  );
}
