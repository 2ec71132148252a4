import Activity from '@lucide/svelte/icons/activity';
import Boxes from '@lucide/svelte/icons/boxes';
import ChartCandlestick from '@lucide/svelte/icons/chart-candlestick';
import Database from '@lucide/svelte/icons/database';
import FlaskConical from '@lucide/svelte/icons/flask-conical';
import House from '@lucide/svelte/icons/house';
import BacktestScreen from '../screens/backtest/BacktestScreen.svelte';
import DataScreen from '../screens/data/DataScreen.svelte';
import ModelsScreen from '../screens/models/ModelsScreen.svelte';
import StartScreen from '../screens/start/StartScreen.svelte';
import StudiesScreen from '../screens/studies/StudiesScreen.svelte';
import TrainScreen from '../screens/train/TrainScreen.svelte';
import type { ScreenName } from '../state/place.svelte';

export const SCREENS = {
  Start: { icon: House, view: StartScreen },
  Data: { icon: Database, view: DataScreen },
  Train: { icon: Activity, view: TrainScreen },
  Backtest: { icon: ChartCandlestick, view: BacktestScreen },
  Studies: { icon: FlaskConical, view: StudiesScreen },
  Models: { icon: Boxes, view: ModelsScreen },
} satisfies Record<ScreenName, unknown>;
