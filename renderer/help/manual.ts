// The pages of docs/, as the build has bundled them. This is loaded only when the manual is first opened.
import { lexer, type Token } from 'marked';

const fileName = (path: string): string => path.replace(/^.*\/docs\//, '');
const byFile = (files: Record<string, string>) =>
  new Map(Object.entries(files).map(([path, value]) => [fileName(path), value]));

const SOURCES = byFile(import.meta.glob('../../docs/*.md', { query: '?raw', import: 'default', eager: true }));
export const PICTURES = byFile(
  import.meta.glob('../../docs/pictures/*.png', { query: '?url', import: 'default', eager: true }),
);

/** The rest follow by title. */
const FIRST_PAGES = ['guide.md', 'window.md'];
const rank = (file: string): number => (FIRST_PAGES.includes(file) ? FIRST_PAGES.indexOf(file) : FIRST_PAGES.length);

export const PAGES = [...SOURCES]
  .map(([file, source]) => ({ file, title: /^# (.+)/m.exec(source)?.[1] ?? file }))
  .sort((a, b) => rank(a.file) - rank(b.file) || a.title.localeCompare(b.title));

export interface Section {
  /** Such as "data.md#time-zones". */
  address: string;
  page: string;
  title: string;
  tokens: Token[];
}

/** As GitHub makes it, so that one link serves both. */
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function split(file: string, page: string): Section[] {
  const sections: Section[] = [];
  const uses = new Map<string, number>();
  for (const token of lexer(SOURCES.get(file) ?? '')) {
    if (token.type === 'heading') {
      const anchor = anchorOf(token.text);
      const earlier = uses.get(anchor) ?? 0;
      uses.set(anchor, earlier + 1);
      const address = `${file}#${anchor}${earlier > 0 ? `-${earlier}` : ''}`;
      sections.push({ address, page, title: token.text.replaceAll('`', ''), tokens: [] });
    }
    sections.at(-1)?.tokens.push(token);
  }
  return sections;
}

const parsed = new Map<string, Section[]>();

/** Empty if there is no such page. */
export function sectionsOf(file: string): Section[] {
  const page = PAGES.find((one) => one.file === file);
  if (page && !parsed.has(file)) parsed.set(file, split(file, page.title));
  return parsed.get(file) ?? [];
}

export const pageOf = (address: string): string => address.split('#')[0];

/** Where a link on a page leads; null if that is outside the manual. */
export function addressOf(href: string, page: string): string | null {
  const address = href.startsWith('#') ? page + href : href;
  return SOURCES.has(pageOf(address)) ? address : null;
}

/** The sections that have every word, and first those that have them in their titles. */
export function findSections(search: string): Section[] {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  const hasAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  return PAGES.flatMap(({ file }) => sectionsOf(file))
    .filter(({ tokens }) => hasAll(tokens.map(({ raw }) => raw).join('')))
    .sort((a, b) => Number(hasAll(b.title)) - Number(hasAll(a.title)));
}
