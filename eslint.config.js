import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "outputs/", "suites/", "configs/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["src/report/**"], languageOptions: { globals: globals.browser } },
];
