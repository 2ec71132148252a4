<a class="muted" href="https://www.tradingview.com/" target="_blank" rel="noreferrer">
  TradingView Lightweight Charts™ Copyright © 2025 TradingView, Inc.
</a>

<style>
  a {
    flex: none;
    margin-left: auto;
    font-size: 10px;
    text-decoration: none;
  }
  a:hover {
    text-decoration: underline;
  }
</style>
