import type { refitOperations } from '../contract/refit';
import { refit } from '../research/refit';
import { carriedNotes } from '../research/refit/carried-verdict';
import type { Handlers } from './handler';

export const handlers: Handlers<typeof refitOperations> = {
  async refit(request, context) {
    const model = await refit(context.workspace, request, context);
    return { ...model, ...carriedNotes(model) };
  },
};
