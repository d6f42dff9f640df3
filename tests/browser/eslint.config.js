// For all of the project's JavaScript. Paths start at the project's root, where `dev` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // Tests have the browser's names too, in the functions that they send to a page.
    languageOptions: { globals: globals.browser },
    rules: {
      "curly": "error",
      "eqeqeq": "error",
      "max-len": ["error", 100],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(
          (property) => ({ property, message: "A program's text must stay text." })),
      ],
    },
  },
  { files: ["tests/**", "bench/**"], languageOptions: { globals: globals.node } },
];
