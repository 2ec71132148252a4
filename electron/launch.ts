import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

/** What one start of the app was asked for. Paths are absolute, so that they can be handed to another instance. */
export interface Launch {
  workspace: string | null;
  modelFiles: string[];
}

/** A Linux launcher passes file:// URLs. One that names another machine is no file of ours. */
function pathOf(argument: string, folder: string): string[] {
  try {
    return [argument.startsWith('file://') ? fileURLToPath(argument) : resolve(folder, argument)];
  } catch (error) {
    console.error(`Ignored ${argument}:`, error);
    return [];
  }
}

export function readLaunch(args: string[], folder: string): Launch {
  // Chromium's own switches share the command line, so unknown ones are let through.
  const { values, positionals } = parseArgs({ args, options: { workspace: { type: 'string' } }, strict: false });
  return {
    workspace: typeof values.workspace === 'string' ? resolve(folder, values.workspace) : null,
    modelFiles: positionals.filter((file) => /\.holdout$/i.test(file)).flatMap((file) => pathOf(file, folder)),
  };
}
