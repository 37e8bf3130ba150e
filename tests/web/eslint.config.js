import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {languageOptions: {globals: globals.browser}, rules: {eqeqeq: "error", "no-var": "error", "prefer-const": "error"}},
    {files: ["**/imports.js"], languageOptions: {globals: {addToLibrary: false, Module: false, UTF8ToString: false}}},
    {files: ["tests/*/*"], rules: {"no-control-regex": "off"}},
    {files: ["tests/web/*"], languageOptions: {globals: globals.node}},
];
