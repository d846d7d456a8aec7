import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  build: {
    // The page's policy allows no data: fonts, and its files come from memory, so inlining gains nothing.
    assetsInlineLimit: 0,
    // The large chunks are diagram layouts, loaded only for a note that draws one.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
  },
  test: { environment: "jsdom", pool: "vmThreads" },
});
