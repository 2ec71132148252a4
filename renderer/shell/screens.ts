import Activity from '@lucide/svelte/icons/activity';
import Boxes from '@lucide/svelte/icons/boxes';
import ChartCandlestick from '@lucide/svelte/icons/chart-candlestick';
import Database from '@lucide/svelte/icons/database';
import FlaskConical from '@lucide/svelte/icons/flask-conical';
import House from '@lucide/svelte/icons/house';
import Radio from '@lucide/svelte/icons/radio';
import BacktestScreen from '../screens/backtest/BacktestScreen.svelte';
import DataScreen from '../screens/data/DataScreen.svelte';
import ForwardScreen from '../screens/forward/ForwardScreen.svelte';
import ModelsScreen from '../screens/models/ModelsScreen.svelte';
import StartScreen from '../screens/start/StartScreen.svelte';
import StudiesScreen from '../screens/studies/StudiesScreen.svelte';
import TrainScreen from '../screens/train/TrainScreen.svelte';
import { place, type ScreenName } from '../state/place.svelte';
import { examination } from '../state/scan.svelte';

export const SCREENS = {
  Start: { icon: House, view: StartScreen, manual: 'window.md#first-steps' },
  Data: { icon: Database, view: DataScreen, manual: 'data.md' },
  Train: { icon: Activity, view: TrainScreen, manual: 'window.md#train' },
  Backtest: { icon: ChartCandlestick, view: BacktestScreen, manual: 'backtests.md' },
  Studies: { icon: FlaskConical, view: StudiesScreen, manual: 'studies.md#in-the-window' },
  Models: { icon: Boxes, view: ModelsScreen, manual: 'window.md#models' },
  Forward: { icon: Radio, view: ForwardScreen, manual: 'forward.md' },
} satisfies Record<ScreenName, { icon: unknown; view: unknown; manual: string }>;

/** The place in the manual that tells of what is on the screen. */
export const manualForScreen = (): string =>
  place.screen === 'Data' && examination.current ? 'scan.md' : SCREENS[place.screen].manual;
