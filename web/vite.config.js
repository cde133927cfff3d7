// Bundles the page. Its addresses are relative, so that a host can serve it under any path.

export default {
  root: "page",
  base: "./",
  worker: { format: "es" },
  build: {
    outDir: "../../target/web",
    emptyOutDir: true,
    // The page's security policy allows nothing inline.
    assetsInlineLimit: 0,
    license: { fileName: "LICENSES-OF-LIBRARIES.md" },
  },
};
