// Calendar days as "YYYY-MM-DD". They are computed in UTC, where every day has the same length.

const dayMs = 86_400_000;

const parseDay = (day: string) => new Date(`${day.slice(0, 10)}T00:00Z`);

export const getToday = () => new Date().toLocaleDateString("sv");

/** `day` may be followed by a time, which is preserved. */
export const addDays = (day: string, count: number) =>
  new Date(parseDay(day).getTime() + count * dayMs).toISOString().slice(0, 10) + day.slice(10);

export const countDaysBetween = (from: string, to: string) =>
  (parseDay(to).getTime() - parseDay(from).getTime()) / dayMs;

/** The first day of the month that is `count` months after that of `day`. */
export function addMonths(day: string, count: number): string {
  const date = parseDay(day);
  date.setUTCMonth(date.getUTCMonth() + count, 1);
  return date.toISOString().slice(0, 10);
}

/** The whole weeks, from Monday, that cover the month of `day`. */
export function listMonthWeeks(day: string): string[][] {
  const monthStart = addMonths(day, 0);
  const firstDay = addDays(monthStart, -((parseDay(monthStart).getUTCDay() + 6) % 7));
  const weekCount = Math.ceil(countDaysBetween(firstDay, addMonths(day, 1)) / 7);
  return Array.from({ length: weekCount }, (_, week) =>
    Array.from({ length: 7 }, (_, weekday) => addDays(firstDay, 7 * week + weekday)),
  );
}

export const formatDay = (day: string, options: Intl.DateTimeFormatOptions) =>
  parseDay(day).toLocaleDateString("en", { ...options, timeZone: "UTC" });
