import { create } from "zustand";
import { api, type Settings } from "../bridge";
import { TaskQueue } from "../lib/taskQueue";

const darkSchemeQuery = window.matchMedia?.("(prefers-color-scheme: dark)");

interface Preferences {
  /** Null only until the first response from Go. */
  settings: Settings | null;
  /** The effective theme, for code that cannot read CSS colours. */
  theme: "light" | "dark";
}

export const usePreferences = create<Preferences>(() => ({ settings: null, theme: "light" }));

export function applySettings(settings: Settings) {
  const isDark = settings.theme === "system" ? darkSchemeQuery?.matches : settings.theme === "dark";
  const theme = isDark ? "dark" : "light";
  document.documentElement.dataset.theme = theme;
  document.documentElement.style.setProperty("--text-size", `${settings.text_size}px`);
  usePreferences.setState({ settings, theme });
}

darkSchemeQuery?.addEventListener("change", () => {
  const { settings } = usePreferences.getState();
  if (settings) applySettings(settings);
});

const saveQueue = new TaskQueue();

/** Stores the settings in `update`, and leaves the others as they are on disk. */
export function changeSettings(update: Partial<Settings>): Promise<void> {
  return saveQueue.enqueue(() => api.UpdateSettings(update).then(applySettings));
}
