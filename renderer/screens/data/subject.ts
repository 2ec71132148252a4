/** How a request names a dataset, or a member of the basket of that name. */
export const subjectOf = ({ name }: { name: string }, basket?: string) =>
  basket === undefined ? { dataset: name } : { dataset: basket, symbol: name };
