import { HOUR_MS } from '../support/sources/exchange';
import { MockBinance } from '../support/sources/exchanges';
import { startProxy } from '../support/sources/proxy';
import { expect, test } from './app';
import { DataScreen } from './pages/data';

test("a download from the Data screen asks before it uses an address, takes the system's proxy, resumes and updates", async ({
  app,
}) => {
  const [mock, proxy] = [await new MockBinance().start(), await startProxy()];
  await app.electron.evaluate(
    ({ session }, proxyRules) => session.defaultSession.setProxy({ proxyRules, proxyBypassRules: '<-loopback>' }),
    proxy.host,
  );
  const data = await app.open(DataScreen);
  const form = app.page.getByRole('dialog', { name: 'Download bars' });
  const submit = form.getByRole('button', { name: 'Download' });

  await test.step('nothing is sent to an address that the user declines', async () => {
    await data.main.getByRole('button', { name: 'Download…' }).click();
    await form.getByRole('combobox', { name: 'Source' }).selectOption('Binance USD-M');
    await form.getByRole('textbox', { name: 'Symbols' }).fill('BTC/USTD');
    await form.getByRole('textbox', { name: 'From' }).fill('2024-01-01');
    await form.getByText('Another server').click();
    await form.getByRole('textbox', { name: 'Address' }).fill(mock.address);
    await app.willAnswer('Cancel');
    await submit.click();
    await expect(form.getByRole('alert')).toContainText('was not allowed');
    expect(mock.requests).toEqual([]);
  });

  await test.step('a wrong symbol is named, and can be changed', async () => {
    await app.willAnswer('Download');
    await submit.click();
    await expect(data.error).toContainText('Did you mean BTC/USDT:USDT?');
    await data.error.getByRole('button', { name: 'Change…' }).click();
    await form.getByRole('textbox', { name: 'Symbols' }).fill('btcusdt');
    const name = form.getByRole('textbox', { name: 'Name' });
    await expect(name).toHaveValue('');
    await expect(name).toHaveAttribute('placeholder', 'binanceusdm-btcusdt-1h');
    await name.fill('btc');
  });

  await test.step('it can be stopped, and goes on from there', async () => {
    const pages = () => mock.requests.filter(({ pathname }) => pathname.endsWith('klines')).length;
    mock.fail(/klines/, undefined, 'hang');
    await submit.click();
    await expect.poll(pages).toBe(2);
    await expect(data.main.getByRole('progressbar', { name: 'Downloading BTC/USDT:USDT' })).toBeVisible();
    await data.main.getByRole('button', { name: 'Stop' }).click();
    await data.main.getByRole('button', { name: 'Go on' }).click();
    await expect(data.dataset('btc')).toContainText('1,668');
    expect(pages()).toBe(3);
  });

  await test.step('Update adds what is new', async () => {
    mock.now += 5 * HOUR_MS;
    await data.main.getByRole('button', { name: 'Update' }).click();
    await expect(data.main.getByText('Added 5 bars and 1 funding rate.')).toBeVisible();
    await expect(data.dataset('btc')).toContainText('1,673');
  });

  expect(proxy.passed).toHaveLength(mock.requests.length);
  mock.close();
});
