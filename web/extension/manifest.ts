// Prints manifest.json for the browser named by the first argument.
import npmPackage from "../sdk/package.json" with { type: "json" };
import { sites } from "./sites.ts";

const icons = { 48: "icon-48.png", 192: "icon-192.png" };

const common = {
  manifest_version: 3,
  name: "Hashlight",
  version: npmPackage.version,
  description: "Hashtag suggestions as you write, made on your device. Your draft is never sent.",
  icons,
  action: { default_popup: "popup.html", default_icon: icons },
  options_ui: { page: "options.html", open_in_tab: true },
  permissions: ["activeTab", "scripting", "storage"],
  optional_host_permissions: ["*://*/*"],
  content_scripts: [
    {
      matches: Object.values(sites).flatMap(({ hosts }) => hosts.map((host) => `https://${host}/*`)),
      js: ["scripts/content.js"],
      all_frames: true,
    },
  ],
  content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'" },
};

const browsers: Record<string, object> = {
  chromium: { background: { service_worker: "scripts/background.js" }, minimum_chrome_version: "123" },
  firefox: {
    background: { scripts: ["scripts/background.js"] },
    browser_specific_settings: {
      gecko: {
        id: "extension@hashlight",
        strict_min_version: "140.0",
        data_collection_permissions: { required: ["none"] },
      },
      gecko_android: { strict_min_version: "142.0" },
    },
  },
};

console.log(JSON.stringify({ ...common, ...browsers[process.argv[2] ?? ""] }, null, 2));
