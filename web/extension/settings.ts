import type { Remote } from "../sdk/engine/sync.ts";
import type { SiteChoices } from "./sites.ts";

interface Settings {
  /** With an empty `server`, the extension connects to nothing. */
  remote: Remote;
  sites: SiteChoices;
}

const defaults: Settings = { remote: { server: "" }, sites: {} };

// Local storage only: the browser would copy `sync` storage to its vendor.
const storage = chrome.storage.local;
const keyOf = (name: keyof Settings) => `v1.${name}`;

export async function setting<Name extends keyof Settings>(name: Name): Promise<Settings[Name]> {
  const found = await storage.get<Record<string, Settings[Name]>>(keyOf(name));
  return found[keyOf(name)] ?? defaults[name];
}

export function saveSetting<Name extends keyof Settings>(name: Name, value: Settings[Name]): Promise<void> {
  return storage.set({ [keyOf(name)]: value });
}

export function onSettingChanged(name: keyof Settings, listener: () => void): void {
  storage.onChanged.addListener((changes) => {
    if (keyOf(name) in changes) listener();
  });
}
