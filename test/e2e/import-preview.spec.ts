import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { encoded } from '../unit/ingest/encodings';
import { expect, test } from './app';
import { DataScreen } from './pages/data';

/** A share with a block deal on its fifth day, and a dividend of 4 on its twentieth. */
function share(): string {
  const rows = Array.from({ length: 28 }, (_, day) => {
    const open = 100 + (day % 2) - (day >= 19 ? 4 : 0);
    const close = open + (day % 2 ? -1 : 1);
    const line = (board: string, volume: number) =>
      [`${day + 1}.02.2024`, board, open, open + 2, open - 2, open + 0.5, close, volume, day === 19 ? 4 : 0].join(';');
    return day === 4 ? [line('TQBR', 500), line('SMAL', 7)] : [line('TQBR', 500 + day)];
  });
  return ['Дата;Режим;Открытие;Максимум;Минимум;Расчетная;Закрытие;Объем;Дивиденды', ...rows.flat()].join('\r\n');
}

test('the preview asks for an encoding and a series, and a dividend is then confirmed', async ({ app }) => {
  const data = await app.open(DataScreen);
  const { main } = data;
  const enter = async (label: string, text: string) => {
    await main.getByLabel(label).fill(text);
    await main.getByLabel(label).blur();
  };

  await app.drop(app.write('gazp.csv', encoded(share(), 'ibm866')));
  await expect(data.error).toContainText('give the right one with “Encoding”');
  await expect(main.getByLabel('Encoding')).toHaveAttribute('placeholder', /^Detected: /);
  await enter('Encoding', 'cp866');
  await expect(data.error).toContainText('Choose it with “Only rows with” "Режим=TQBR"');
  await enter('Only rows with', 'Режим=TQBR');
  const firstRow = main.getByRole('table', { name: 'As it will be read' }).getByRole('row').nth(1).getByRole('cell');
  await expect(firstRow).toHaveText(['2024-02-01', '100', '102', '98', '101', '500']);
  await main.getByRole('button', { name: 'Import', exact: true }).click();

  await main.getByRole('button', { name: 'Confirm the dividend of 3.96% on 2024-02-20' }).click();
  await expect(data.dataset('gazp')).not.toContainText('to confirm');

  await test.step('positions come from standard input, and a holder loses nothing on the ex-date', () => {
    const flags = ['--positions', '-', '--set', 'costs.rate=0', '--set', 'costs.slippage=0', '--json'];
    const printed = execFileSync(
      process.env.HOLDOUT_ELECTRON,
      ['dist/engine/cli.js', 'backtest', 'gazp', ...flags, '--workspace', app.workspace],
      {
        cwd: join(import.meta.dirname, '..', '..'),
        env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
        input: 'date,position\n2024-02-17,1\n2024-02-21,0\n',
        stdio: 'pipe',
      },
    );
    expect(JSON.parse(`${printed}`).metrics).toMatchObject({ trades: 1, netProfit: expect.closeTo(0, 6) });
  });
});
