import js from "@eslint/js";
import globals from "globals";

const pages = "internal/web/assets/**";
const markup = "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" } },
  { ignores: [pages], languageOptions: { globals: globals.node } },
  {
    files: [`${pages}/*.js`],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-syntax": ["error", { selector: markup, message: "Build nodes with dom.js, so that users' text stays text." }] },
  },
];
