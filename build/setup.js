import { setUp, WHOLE_APP } from './setup/index.js';

await setUp(WHOLE_APP);
