// Holds the engine for all tabs. The browser may stop it at any time, so it keeps nothing but in storage.
import { Engine } from "../sdk/engine/engine.ts";
import { messageOf } from "../sdk/errors.ts";
import type { Status } from "../sdk/status.ts";
import type { Background, Question, Reply } from "./messages.ts";
import { registerChosenSites } from "./registration.ts";
import { onSettingChanged, setting } from "./settings.ts";

// Heartbeats would keep Chromium's worker awake for ever, so the socket closes after this much quiet.
const SYNC_AFTER_WRITING_MS = 60_000;

let engine = startEngine();
let pauseTimer: ReturnType<typeof setTimeout> | undefined;
/** The tab that asked last. */
let writingTab: number | undefined;

async function startEngine(): Promise<Engine> {
  const remote = await setting("remote");
  return new Engine(
    {
      wasm: chrome.runtime.getURL("sdk/hashlight.wasm"),
      model: chrome.runtime.getURL("starter.model"),
      remote: remote.server ? remote : undefined,
    },
    announce,
  );
}

/** Sending fails when nobody listens, which is usual. */
function announce(status: Status): void {
  chrome.runtime.sendMessage({ status }).catch(() => {});
  if (writingTab !== undefined) chrome.tabs.sendMessage(writingTab, { status }).catch(() => {});
}

function syncForAWhile(running: Engine): void {
  running.resume();
  clearTimeout(pauseTimer);
  pauseTimer = setTimeout(() => running.pause(), SYNC_AFTER_WRITING_MS);
}

function serviceFor(running: Engine, { tab }: chrome.runtime.MessageSender): Background {
  return {
    answer(text, options, writing) {
      writingTab = tab?.id;
      if (writing) syncForAWhile(running);
      return running.answer(text, options);
    },
    async learn(habit, text) {
      if (!tab?.incognito) await running.learn(habit, [text]);
    },
    status() {
      syncForAWhile(running);
      return running.status();
    },
  };
}

chrome.runtime.onMessage.addListener(({ method, args }: Question, sender, reply: (reply: Reply) => void) => {
  engine
    .then((running) => Reflect.apply(serviceFor(running, sender)[method], undefined, args))
    .then(
      (result) => reply({ result }),
      (error) => reply({ error: messageOf(error) }),
    );
  return true;
});

onSettingChanged("remote", () => {
  engine = engine.then(async (old) => {
    old.close();
    const running = await startEngine();
    syncForAWhile(running);
    running.status().then(announce, console.error);
    return running;
  });
});

onSettingChanged("sites", registerChosenSites);
chrome.permissions.onAdded.addListener(registerChosenSites);
chrome.permissions.onRemoved.addListener(registerChosenSites);
chrome.runtime.onInstalled.addListener(registerChosenSites);
