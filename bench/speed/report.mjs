// Results as Markdown tables.

import { median, spread } from "./statistics.mjs";

/** @import { Contender, Measures, Result } from "./types.d.ts" */

const OTHERS = ["typescript", "typescript-bun", "undici", "impit", "curl"];

/** @type {(samples: Measures[] | undefined, measure: keyof Measures) => number[]} */
const valuesOf = (samples, measure) => (samples ?? []).flatMap((sample) => sample[measure] ?? []);
/** NaN when the contender did not run. @type {(samples: Measures[] | undefined, measure?: keyof Measures) => number} */
const medianOf = (samples, measure = "wall") => median(valuesOf(samples, measure));

/** @type {(value: number, text: string) => string} */
const ifMeasured = (value, text) => (Number.isNaN(value) ? "–" : text);
const digits = (/** @type {number} */ value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const time = (/** @type {number} */ ms) => ifMeasured(ms, ms < 1 ? `${digits(ms * 1000)} µs` : `${digits(ms)} ms`);
const size = (/** @type {number} */ MiB) => ifMeasured(MiB, `${digits(MiB)} MiB`);
const times = (/** @type {number} */ ratio) => ifMeasured(ratio, `${digits(ratio)}×`);
const verdict = (/** @type {boolean} */ met) => (met ? "met" : "**missed**");
/** @type {(ratio: number, target?: number) => string} */
const against = (ratio, target) =>
  ifMeasured(ratio, times(ratio) + (target ? ` (${target}× ${verdict(ratio >= target)})` : ""));

/** Columns are padded, so that it also reads in a terminal. @type {(header: string[], rows: string[][]) => string} */
function table(header, rows) {
  if (rows.length === 0) return "";
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const line = (/** @type {string[]} */ row) =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [header, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

/** Their median time over ours on Node. @param {Result} result */
export function ratiosOf({ samples }) {
  const ours = medianOf(samples.native);
  const [fastest] = OTHERS.filter((id) => id in samples).sort((a, b) => medianOf(samples[a]) - medianOf(samples[b]));
  return {
    typescript: medianOf(samples.typescript) / ours,
    jsThread: medianOf(samples.typescript, "jsThread") / medianOf(samples.native, "jsThread"),
    others: medianOf(samples[fastest]) / ours,
    fastest,
  };
}

/** @type {(results: Result[], contenders: Contender[]) => Record<string, string>} */
export function tables(results, contenders) {
  const titleOf = (/** @type {string} */ wanted) => contenders.find(({ id }) => id === wanted)?.title ?? wanted ?? "–";

  const races = results.flatMap((result) => {
    const {
      workload: { title, targets },
      samples,
    } = result;
    if (!targets) return [];
    const { typescript, jsThread, others, fastest } = ratiosOf(result);
    const ours = [samples.native, samples["native-bun"]].map((runs) => time(medianOf(runs)));
    const design = [against(typescript, targets.typescript), against(jsThread, targets.jsThread)];
    return [[title, ...ours, ...design, against(others, targets.others), titleOf(fastest)]];
  });

  const memory = results.flatMap(({ workload: { title, memoryLimitMiB: limit }, samples }) => {
    if (!limit) return [];
    const added = [samples.native, samples["native-bun"]].map((runs) => medianOf(runs, "addedMiB"));
    return [[title, ...added.map((MiB) => ifMeasured(MiB, `${size(MiB)} (under ${limit} ${verdict(MiB < limit)})`))]];
  });

  const features = results.flatMap(({ workload: { title, feature }, samples }) => {
    if (!feature) return [];
    /** @type {(prefix: string, limit?: number) => string[]} */
    const cells = (prefix, limit) => {
      const [off, on] = [medianOf(samples[`${prefix}off`]), medianOf(samples[`${prefix}on`])];
      const target = limit ? ` (at most ${limit}× ${verdict(on / off <= limit)})` : "";
      return [time(off), time(on), times(on / off) + target];
    };
    return [[title, ...cells("", feature.limit), ...cells("tool, ")]];
  });

  const details = results.flatMap(({ workload, samples }) =>
    Object.entries(samples).map(([id, runs], index) => {
      /** @type {(measure: keyof Measures, format: (value: number) => string) => string} */
      const cell = (measure, format) => {
        const values = valuesOf(runs, measure);
        return format(median(values)) + (values.length > 1 ? ` ±${Math.round(spread(values) * 100)}%` : "");
      };
      const measures = [cell("wall", time), cell("cpu", time), cell("jsThread", time), cell("peakMiB", size)];
      return [index === 0 ? workload.title : "", titleOf(id), ...measures];
    }),
  );

  return {
    details: table(["Work", "Contender", "Wall", "CPU", "JS thread", "Peak RSS"], details),
    races: table(
      ["Work", "Ours, Node", "Ours, Bun", "TypeScript design", "Its JS thread", "Fastest other", "Which"],
      races,
    ),
    memory: table(["Work", "Added on Node", "Added on Bun"], memory),
    features: table(["Feature", "Library, off", "On", "On over off", "Tool, off", "On", "On over off"], features),
  };
}
