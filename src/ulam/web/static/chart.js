// An estimate's course, with its band. A point is [deals, value, low, high].

import { shape } from "./dom.js";

const HEIGHT = 190;
const MARGIN = { left: 62, right: 18, top: 10, bottom: 24 };

const percent = (value) =>
  value && value < 1e-4 ? value.toExponential(1) : `${Number((100 * value).toPrecision(8))}%`;

function roundSteps(low, high) {
  const rough = (high - low) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

export function chart(points, claim, width) {
  const [from, to] = [points[0][0], points.at(-1)[0]].map(Math.log10);
  const low = Math.min(...points.map((point) => point[2]));
  const high = Math.max(...points.map((point) => point[3]));
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (deals) => MARGIN.left + ((right - MARGIN.left) * (Math.log10(deals) - from)) / (to - from || 1);
  const y = (value) => bottom - ((bottom - MARGIN.top) * (value - low)) / (high - low);
  const path = (some, column) => some.map((point) => `${x(point[0])},${y(point[column])}`).join(" ");
  const across = (value, kind) =>
    shape("line", { class: kind, x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) });

  const parts = roundSteps(low, high).flatMap((value) => [
    across(value, "grid"),
    shape("text", { x: MARGIN.left - 6, y: y(value) + 4, "text-anchor": "end" }, percent(value)),
  ]);
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  for (let power = Math.ceil(from); power <= to; power++) {
    const place = { x: x(10 ** power), y: HEIGHT - 6, "text-anchor": "middle" };
    parts.push(shape("text", place, compact.format(10 ** power)));
  }
  parts.push(
    shape("text", { x: 0, y: HEIGHT - 6 }, "deals"),
    shape("polygon", { class: "band", points: `${path(points, 2)} ${path([...points].reverse(), 3)}` }),
    shape("polyline", { class: "course", points: path(points, 1) }),
  );
  if (claim && low <= claim.value && claim.value <= high) parts.push(across(claim.value, "claim"));
  const label = "The estimate and its interval, which narrows as deals are added";
  return shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label }, ...parts);
}
