import js from '@eslint/js';
import globals from 'globals';

const MARKUP_SINKS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'srcdoc'];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      'no-restricted-properties': ['error', ...MARKUP_SINKS.map((property) => ({ property, message: 'Names from files must stay text.' }))],
    },
  },
  { files: ['**/browser/**'], languageOptions: { globals: globals.node } },
];
