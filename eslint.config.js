import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { layers } from './build/layers.js';

export default typescript.config(
  { ignores: ['dist', 'release', 'test-results'] },
  js.configs.recommended,
  typescript.configs.strict,
  svelte.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    plugins: { holdout: { rules: { layers } } },
    rules: { 'holdout/layers': 'error', eqeqeq: 'error' },
  },
  {
    files: ['src/**', 'electron/**'],
    ignores: ['src/market/runtime.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "NewExpression[callee.name='Worker'], MemberExpression[object.name='WebAssembly'][property.name=/^(Module|compile|instantiate)/], Identifier[name='setFlagsFromString']",
          message: "Go through src/market/runtime.ts, which sets V8's flags first.",
        },
      ],
    },
  },
  { files: ['renderer/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: typescript.parser } } },
);
