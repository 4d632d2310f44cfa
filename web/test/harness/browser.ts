import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, launch, type Page } from "puppeteer-core";
import { inRepo } from "./paths.ts";

export type BrowserName = "chromium" | "firefox";

const programs = {
  chromium: ["chromium", "chromium-browser", "google-chrome"],
  firefox: ["firefox-esr", "firefox"],
};

function executable(name: BrowserName): string {
  const setting = `HASHLIGHT_${name.toUpperCase()}`;
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = programs[name].flatMap((program) => folders.map((folder) => join(folder, program)));
  const path = process.env[setting] ?? onPath.find(existsSync);
  assert.ok(path, `No ${name} on PATH. Run "apt-get install ${programs[name][0]}", or set ${setting}.`);
  return path;
}

export interface LaunchSettings {
  /** Sends all traffic, loopback's too, through a `Wiretap`. */
  proxyPort?: number | undefined;
  firefoxPrefs?: Record<string, unknown>;
  chromiumFlags?: string[];
}

/** A headless browser with a new profile, which can reach loopback and nothing else. */
export function launchBrowser(
  name: BrowserName = "chromium",
  { proxyPort, firefoxPrefs, chromiumFlags = [] }: LaunchSettings = {},
): Promise<Browser> {
  const common = { executablePath: executable(name), timeout: 120_000 };
  if (name === "firefox") {
    return launch({
      ...common,
      browser: "firefox",
      // Lets tests drive an input method and open the extension's pages.
      args: ["--remote-allow-system-access"],
      extraPrefsFirefox: {
        "network.dns.disabled": true,
        "network.proxy.type": proxyPort ? 1 : 0,
        "network.proxy.allow_hijacking_localhost": true,
        "network.proxy.failover_direct": false,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": proxyPort ?? 0,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": proxyPort ?? 0,
        ...firefoxPrefs,
      },
    });
  }
  const proxy = [`--proxy-server=127.0.0.1:${proxyPort}`, "--proxy-bypass-list=<-loopback>"];
  return launch({
    ...common,
    pipe: true,
    enableExtensions: true,
    args: [
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...(proxyPort ? proxy : ["--no-proxy-server"]),
      "--disable-component-update",
      "--disable-gpu",
      "--disable-quic",
      ...chromiumFlags,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  });
}

/**
 * Runs axe-core on a Chromium page at phone and desktop width, light and dark, and fails on a serious
 * finding or a sideways scroll. It leaves a picture of each look in web/build/screenshots.
 */
export async function checkLooks(page: Page, name: string): Promise<void> {
  const folder = inRepo("web/build/screenshots");
  mkdirSync(folder, { recursive: true });
  await page.evaluate(axe.source);
  for (const width of [390, 1200]) {
    for (const scheme of ["dark", "light"]) {
      const look = `${name}-${width}-${scheme}`;
      await page.setViewport({ width, height: 800 });
      await page.emulateMediaFeatures([
        { name: "prefers-color-scheme", value: scheme },
        { name: "prefers-reduced-motion", value: "reduce" },
      ]);
      await page.screenshot({ path: `${folder}/${look}.png`, fullPage: true });
      const { violations } = (await page.evaluate("axe.run()")) as axe.AxeResults;
      const serious = violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ help, nodes }) => `${help}: ${nodes.map((node) => node.html).join(" ")}`);
      assert.deepEqual(serious, [], look);
      const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
      assert.ok(overflow <= 0, `${look} scrolls sideways by ${overflow}px`);
    }
  }
}
