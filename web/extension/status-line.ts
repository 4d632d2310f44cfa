import { messageOf } from "../sdk/errors.ts";
import { describeStatus, type Status } from "../sdk/status.ts";
import { ask, subscribe } from "./messages.ts";

/** Keeps `line` saying how the background's model and connection are. */
export function showStatusIn(line: HTMLElement): void {
  const show = (status: Status) => {
    const parts = [describeStatus(status), status.syncProblem, status.storageProblem];
    line.textContent = parts.filter(Boolean).join(" · ");
    line.dataset.state = status.connection;
  };
  subscribe(show);
  ask("status").then(show, (error) => (line.textContent = messageOf(error)));
}
