// The bundler takes only what is named here. A dynamic import of the library itself would bring in all its exchanges.
export { binance, binanceus, binanceusdm, bybit, coinbaseexchange, kraken, okx } from 'ccxt';
export { AuthenticationError, BadRequest, BaseError, DDoSProtection, NotSupported } from 'ccxt';
export { OperationRejected, RateLimitExceeded } from 'ccxt';
