/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Half the range, as a share of the median. @param {number[]} values */
export const spread = (values) => (Math.max(...values) - Math.min(...values)) / 2 / median(values);
