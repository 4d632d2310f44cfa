import assert from "node:assert/strict";
import type { KeyInput, Page } from "puppeteer-core";
import { exposeWidgetRoot } from "./protocol.ts";
import { eventually } from "./wait.ts";

declare global {
  var widgetRoot: ShadowRoot | undefined;
}

export interface Chip {
  tag: string;
  label: string;
  selected: boolean;
  area: { left: number; top: number; right: number; bottom: number };
}

/** The chips in sight, once the widget has no question outstanding. */
export function chips(page: Page): Promise<Chip[]> {
  return eventually(async () => {
    const stale = await page.evaluate(() =>
      globalThis.widgetRoot?.host.isConnected ? false : document.querySelector("hashlight-widget") !== null,
    );
    if (stale) await exposeWidgetRoot(page);
    return page.evaluate(() => {
      const root = globalThis.widgetRoot;
      if (root?.querySelector('[aria-busy="true"]'))
        throw new Error("the widget is still waiting for an answer");
      return [...(root?.querySelectorAll('[role="option"]') ?? [])]
        .filter((chip) => chip.checkVisibility({ visibilityProperty: true }))
        .map((chip) => ({
          tag: chip.querySelector<HTMLElement>(".tag")!.dataset.text!.slice(1),
          label: chip.ariaLabel!,
          selected: chip.ariaSelected === "true",
          area: chip.getBoundingClientRect().toJSON(),
        }));
    });
  });
}

export async function tags(page: Page): Promise<string[]> {
  return (await chips(page)).map(({ tag }) => tag);
}

/** Waits until a tag is offered. */
export function chipFor(page: Page, tag: string): Promise<Chip> {
  return eventually(async () => {
    const shown = await chips(page);
    const chip = shown.find((candidate) => candidate.tag === tag);
    assert.ok(chip, `#${tag} is not among [${shown.map((other) => other.tag)}]`);
    return chip;
  });
}

/** Waits until Enter would take a tag. */
export function selected(page: Page, tag: string): Promise<void> {
  return eventually(async () => assert.ok((await chipFor(page, tag)).selected, `#${tag} is not selected`));
}

export function notOffered(page: Page, tag: string): Promise<void> {
  return eventually(async () => assert.ok(!(await tags(page)).includes(tag), `#${tag} is still offered`));
}

export function noChips(page: Page): Promise<void> {
  return eventually(async () => assert.deepEqual(await tags(page), []));
}

export async function clickChip(page: Page, tag: string, part: "tag" | "cross" = "tag"): Promise<void> {
  const { area } = await chipFor(page, tag);
  await page.mouse.click(part === "tag" ? area.left + 20 : area.right - 14, (area.top + area.bottom) / 2);
}

export async function chord(page: Page, modifier: KeyInput, key: KeyInput): Promise<void> {
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

/** Types over whatever the focused box holds. */
export async function retype(page: Page, text: string): Promise<void> {
  await chord(page, "Control", "a");
  await page.keyboard.press("Backspace");
  await page.keyboard.type(text);
}

/** The words beside the chips. */
export async function note(page: Page): Promise<string | undefined> {
  await chips(page);
  return page.evaluate(() => globalThis.widgetRoot?.querySelector<HTMLElement>(".note")?.dataset.text);
}
