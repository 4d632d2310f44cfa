import type { Outcome, Reports } from "./reports.ts";

type Parameters = Record<string, string>;

/** The server's own words for why it did not do something. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

const TOKEN_KEY = "hashlight.admin";
const channel = new URLSearchParams(location.search).get("channel");

/** The admin token, which lasts as long as the tab. */
export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
  set: (value: string) => sessionStorage.setItem(TOKEN_KEY, value),
  forget: () => sessionStorage.removeItem(TOKEN_KEY),
};

export async function report<Name extends keyof Reports>(
  name: Name,
  parameters: Parameters = {},
): Promise<Reports[Name]> {
  return JSON.parse(await (await request("GET", name, parameters)).text());
}

export async function command<Answer = Outcome>(name: string, body: object = {}): Promise<Answer> {
  return JSON.parse(await (await request("POST", name, {}, JSON.stringify(body))).text());
}

/** Sends a form's `file`, with its other fields as parameters, and shows how far it is in its `progress`. */
export async function sendFile<Answer = Outcome>(name: string, form: HTMLFormElement): Promise<Answer> {
  const { file, ...fields } = Object.fromEntries(new FormData(form)) as { file: File };
  const progress = form.querySelector("progress")!;
  progress.hidden = false;
  progress.value = 0;
  try {
    const answer = await request("POST", name, { ...fields, name: file.name }, file, (sent) => {
      if (sent < 1) progress.value = sent;
      else progress.removeAttribute("value");
    });
    form.reset();
    return JSON.parse(await answer.text());
  } finally {
    progress.hidden = true;
  }
}

export function backup(): Promise<Blob> {
  return request("POST", "backup", {});
}

/** By XMLHttpRequest, since `fetch` does not tell how much of a body it has sent. */
async function request(
  method: string,
  name: string,
  parameters: Parameters,
  body?: Blob | string,
  onProgress?: (sent: number) => void,
): Promise<Blob> {
  const url = new URL(`../v1/admin/${name}`, location.href);
  for (const [key, value] of Object.entries({ channel, ...parameters })) {
    if (value) url.searchParams.set(key, value);
  }
  const call = new XMLHttpRequest();
  call.open(method, url);
  call.setRequestHeader("Authorization", `Bearer ${token.get()}`);
  call.responseType = "blob";
  if (method === "GET") call.timeout = 15_000;
  if (onProgress) call.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  await new Promise((resolve) => {
    call.onloadend = resolve;
    call.send(body);
  });

  if (call.status === 0) throw new Error(`${url.host} cannot be reached`);
  const answer: Blob = call.response;
  if (call.status === 200) return answer;
  // A proxy in between answers with a page of its own.
  const fromSyncd = answer.type.startsWith("application/json");
  const cause = fromSyncd ? JSON.parse(await answer.text()).error : `${url.host} answered ${call.status}`;
  throw new Refused(cause, call.status);
}
