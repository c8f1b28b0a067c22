// Bundles each script at the top of src/ into ../assets, which ships in the wheel.
import { build } from "esbuild";

await build({
  entryPoints: ["src/*.ts"],
  outdir: "../assets",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  legalComments: "none", // ../assets/NOTICE.md has the licences
});
