import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // Nothing is inlined: the content security policy allows no data: scripts.
  build: { outDir: "../src/sayso/server/page", emptyOutDir: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
});
