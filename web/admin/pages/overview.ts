import { trendLine } from "../../design/trend-line.ts";
import { element } from "../../sdk/dom.ts";
import { age } from "../../sdk/status.ts";
import { report } from "../api.ts";
import { Chart, type Series } from "../chart.ts";
import { bytes, clock, compact, count, percent, sum } from "../format.ts";
import { badge, draw, line, table, tagLink, withDetail } from "../parts.ts";
import type { Sample, Status } from "../reports.ts";

const ifEmpty = "The first figures come within seconds.";
const ingest = new Chart("ingest-chart", { format: compact, stacked: true, least: 4, ifEmpty });
const sent = new Chart("bytes-chart", { format: bytes, stacked: true, least: 1000, ifEmpty });
const clients = new Chart("clients-chart", {
  format: compact,
  stacked: true,
  least: 4,
  ifEmpty: "No client has connected in the last half hour.",
});
const accuracy = new Chart("accuracy-chart", {
  format: percent,
  least: 0.2,
  ifEmpty: "Methods are scored on new posts, just before those are learned. None has come yet.",
});

export async function showOverview(status: Status): Promise<void> {
  showFigures(status);
  showHealth(status);
  showCharts((await report("history")).samples);

  const tags = status.learner ? (await report("trending")).tags : [];
  draw("trending", tags, () => {
    const rows = tags.map(({ tag, rising, trend, uses }) => [
      line(tagLink(tag), rising ? badge("rising", "warm") : ""),
      trendLine(trend),
      count(uses),
    ]);
    return table(["Tag", "Over the window", ">Uses"], rows, "No tag has been learned yet.");
  });
}

function showFigures({ learner, model, stable, canary, share, clients: byVersion, bytesSent }: Status): void {
  const ranked = learner?.accuracy.find(({ method, posts }) => method === "ranked" && posts > 0);
  const figures = [
    [
      "Posts in the window",
      learner ? count(learner.posts) : "–",
      learner ? `${count(learner.tags)} tags, ${count(learner.words)} words` : "No learner",
    ],
    [
      "Live hit@3",
      ranked ? percent(ranked.rate) : "–",
      ranked ? `On ${count(ranked.posts)} recent posts` : "No post scored yet",
    ],
    ["Clients", count(sum(Object.values(byVersion))), `${bytes(bytesSent)} sent`],
    [
      "Serving",
      stable,
      canary ? `${canary} to ${share}% of clients` : model.updated ? `Updated ${ageOf(model.updated)}` : "",
    ],
  ] as const;
  draw("figures", figures, () =>
    figures.map(([name, value, detail]) =>
      element(
        "div",
        { class: "card" },
        element("dt", { class: "muted" }, name),
        element("dd", {}, withDetail(element("strong", {}, value), detail)),
      ),
    ),
  );
}

function showCharts(samples: Sample[]): void {
  const times = samples.map(({ time }) => clock(time));
  const byName = (figures: Record<string, number>[], missing?: number): Series[] =>
    [...new Set(figures.flatMap(Object.keys))]
      .toSorted()
      .map((name) => ({ name, values: figures.map((named) => named[name] ?? missing) }));
  ingest.show(times, [{ name: "posts", values: samples.map((sample) => sample.postsPerSecond) }]);
  sent.show(times, [{ name: "to all clients", values: samples.map((sample) => sample.bytesPerSecond) }]);
  accuracy.show(times, byName(samples.map((sample) => sample.accuracy)));
  clients.show(
    times,
    byName(
      samples.map((sample) => sample.clients),
      0,
    ),
  );
}

function showHealth({ sources, nodes }: Status): void {
  const sourceRows = sources.map(({ source, connected, error, lastEvent, events, reconnects }) => ({
    source,
    connected,
    events,
    reconnects,
    detail: error || (lastEvent ? `Last event ${ageOf(lastEvent)}` : "No event yet"),
  }));
  draw("sources", sourceRows, () =>
    table(
      ["Source", "State", ">Events", ">Reconnects"],
      sourceRows.map(({ source, detail, connected, events, reconnects }) => [
        withDetail(source, detail),
        connected ? badge("connected", "good") : badge("down", "bad"),
        count(events),
        count(reconnects),
      ]),
      "The server follows no live stream.",
    ),
  );

  const nodeRows = nodes.map((node) => ({ ...node, started: ageOf(node.started) }));
  draw("nodes", nodeRows, () =>
    table(
      ["Process", "Roles", "Started"],
      nodeRows.map(({ node, release, roles, started }) => [
        withDetail(node, release),
        line(...roles.map((role) => badge(role))),
        started,
      ]),
      "No process has reported yet.",
    ),
  );
}

function ageOf(time: string): string {
  return age(Date.parse(time) / 1000);
}
