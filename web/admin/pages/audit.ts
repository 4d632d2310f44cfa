import { report } from "../api.ts";
import { moment } from "../format.ts";
import { badge, draw, table } from "../parts.ts";

export async function showAudit(): Promise<void> {
  const { actions } = await report("audit");
  draw("actions", actions, () => {
    const rows = actions.map(({ time, action, failed, outcome, channel, from }) => [
      moment(time),
      failed ? badge(`${action} refused`, "bad") : badge(action),
      outcome,
      channel ?? "",
      from,
    ]);
    return table(["Time", "Action", "Outcome", "Channel", "From"], rows, "No admin has done anything yet.");
  });
}
