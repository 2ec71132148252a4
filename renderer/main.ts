import './no-eval';
import '@fontsource-variable/inter/wght.css';
import './styles/theme.css';
import './styles/elements.css';
import { mount } from 'svelte';
import App from './shell/App.svelte';
import { jobs } from './state/jobs.svelte';
import { library } from './state/library.svelte';
import { followRenaming } from './state/links';
import { changePreferences } from './state/preferences.svelte';

// A canvas does not repaint when its font arrives, so the font comes first.
await Promise.all([jobs.connect(), changePreferences(), document.fonts.load('12px "Inter Variable"')]);
library.onRenaming = followRenaming;
library.follow();
mount(App, { target: document.body });
