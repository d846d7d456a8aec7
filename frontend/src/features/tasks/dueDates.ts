const dayMs = 86_400_000;

/** The number of days from the local date of `now` to `due`, which is YYYY-MM-DD. */
export const countDaysUntil = (due: string, now: Date) =>
  (Date.parse(due) - Date.UTC(now.getFullYear(), now.getMonth(), now.getDate())) / dayMs;

const nearDayLabels = ["Yesterday", "Today", "Tomorrow"];
const dayOptions = { timeZone: "UTC", weekday: "short", month: "short", day: "numeric" } as const;
const dayFormat = new Intl.DateTimeFormat("en", dayOptions);
const dayAndYearFormat = new Intl.DateTimeFormat("en", { ...dayOptions, weekday: undefined, year: "numeric" });

export function formatDueDate(due: string, now: Date): string {
  const date = new Date(due);
  const format = date.getUTCFullYear() === now.getFullYear() ? dayFormat : dayAndYearFormat;
  return nearDayLabels[countDaysUntil(due, now) + 1] ?? format.format(date);
}

/** Returns the text of a task without the marker of its due date, which is displayed apart. */
export function removeDueMarker(text: string, due: string | undefined): string {
  if (!due) return text;
  const date = `\\s*(?:\\[\\[${due}\\]\\]|${due})`;
  return text.replace(new RegExp(`\\s*(?:[📅📆🗓]\uFE0F?${date}|[[(]due::${date}\\s*[\\])])`, "iu"), "").trim() || text;
}
