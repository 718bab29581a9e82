// Times are nanoseconds since the start of a run.

const MS = 1e6, SECOND = 1e9, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const twoDigits = (n) => String(n).padStart(2, "0");

// parseStart reads a time of day, alone or with a date and a zone. Its clock is null
// for no text, and NaN for anything else.
function parseStart(text) {
  if (text.trim() === "") return { clock: null };
  const match = /^(?:(\d{4}-\d\d-\d\d)[T ])?([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(Z|UTC|[+-]\d\d:?\d\d)?$/i.exec(text.trim());
  if (!match) return { clock: NaN };
  const [, date, h, m, s = 0, offset] = match;
  if (date && new Date(date).toJSON()?.slice(0, 10) !== date) return { clock: NaN };
  return { clock: h * HOUR + m * MINUTE + Math.round(s * SECOND), date, zone: offset && `UTC${/\d/.test(offset) ? offset : ""}` };
}

// formatDay gives the date and the zone of a start, as far as it has them.
const formatDay = ({ date, zone }) => [date, zone].filter(Boolean).join(" ");

// formatTime writes a moment with so many decimals, as a time of day if clock
// says when the run began.
function formatTime(at, clock, decimals = 3) {
  const t = Math.round(at + (clock ?? 0));
  const fraction = decimals ? "." + String(t % SECOND).padStart(9, "0").slice(0, decimals) : "";
  const s = Math.floor(t / SECOND) % 60, m = Math.floor(t / MINUTE) % 60, h = Math.floor(t / HOUR);
  if (clock !== null) {
    return `${twoDigits(h % 24)}:${twoDigits(m)}:${twoDigits(s)}${fraction}${t >= DAY ? ` +${Math.floor(t / DAY)}d` : ""}`;
  }
  if (t < MINUTE) return `${s}${fraction}s`;
  return `${h ? `${h}h${twoDigits(m)}` : m}m${twoDigits(s)}${fraction}s`;
}

function formatLength(length) {
  const units = [[HOUR, "h"], [MINUTE, "min"], [SECOND, "s"], [MS, "ms"]];
  const [unit, name] = units.find(([unit]) => length >= unit) ?? units.at(-1);
  return `${Number((length / unit).toPrecision(3))} ${name}`;
}

const ROUND_STEPS = [
  ...[MS / 10, MS, 10 * MS, 100 * MS].flatMap((unit) => [1, 2, 5].map((n) => n * unit)),
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((n) => n * unit)),
  ...[1, 2, 6, 12, 24, 48, 120, 240, 720].map((n) => n * HOUR),
];

// ticks returns at most so many round moments of a range, with their labels.
function ticks({ from, to, clock }, most) {
  const step = ROUND_STEPS.find((step) => (to - from) / step <= most) ?? ROUND_STEPS.at(-1);
  const decimals = Math.max(0, Math.ceil(Math.log10(SECOND / step) - 1e-9));
  const offset = clock ?? 0, all = [];
  for (let at = Math.ceil((from + offset) / step) * step - offset; at <= to; at += step) {
    all.push({ at, label: formatTime(at, clock, decimals) });
  }
  return all;
}

// valueAt reads a track. It returns undefined where the page lacks the answer.
function valueAt(track, at, initial) {
  if (at < track.from || at > track.to) return undefined;
  return track.points.findLast((point) => point.at <= at)?.value ?? initial;
}

// stretches yields each value of a track that holds at some time in a range.
function* stretches(track, { from, to }) {
  for (const [i, point] of track.points.entries()) {
    const until = track.points[i + 1]?.at ?? track.to;
    if (until > from && point.at <= to && until > point.at) yield { from: point.at, to: until, value: point.value };
  }
}
