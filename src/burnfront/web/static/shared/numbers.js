// Numbers as people read them.

/** At most `digits` significant digits, and an exponent only at the extremes. */
export function short(value, digits = 4) {
  const rounded = Number(value.toPrecision(digits));
  const extreme = rounded && (Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e7);
  return extreme ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

export const percent = (share) =>
  `${(100 * share).toFixed(share > 5e-5 && share < 0.01 ? 2 : 1)} %`;

/** The least of 1, 2 or 5 times a power of ten that is `least` or more. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least * (1 - 1e-9));
}

export function ticks([low, high], most) {
  const step = roundStep((high - low) / most);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => (first + i) * step);
}

export const largest = (values) => values.reduce((most, v) => (v > most ? v : most), -Infinity);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The curve through ascending `xs` and `ys`, at `x`; level beyond its ends. */
export function interpolate(xs, ys, x) {
  const after = xs.findIndex((each) => each > x);
  if (after <= 0) return ys.at(after);
  const share = (x - xs[after - 1]) / (xs[after] - xs[after - 1]);
  return ys[after - 1] + share * (ys[after] - ys[after - 1]);
}
