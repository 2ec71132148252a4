import { z } from 'zod';

// Otherwise zod tries `eval` as the first schema is built, and the content security policy reports it.
z.config({ jitless: true });
