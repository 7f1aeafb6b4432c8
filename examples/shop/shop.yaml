# yaml-language-server: $schema=../../docs/plan.schema.json
# Start the shop with `proofload demo shop --serve`, then `proofload run examples/shop/shop.yaml`.
settings: {base: "http://127.0.0.1:8080", client_secret: demo-secret}
base: ${base}
auth:
  oauth2: {token_url: /oauth/token, client_id: demo, client_secret: "${client_secret}"}
feeds:
  account: {file: accounts.csv, order: per-user}
load:
  max_users: 200
  stages:
    - {name: ramp, rate: 0..40, duration: 20s}
    - {name: hold, rate: 40, duration: 1m}
    - {name: spike, rate: 120, duration: 10s}
start:
  - {get: /login, save: {csrf: {css: "input[name=_csrf]", attr: value}}}
  - post: /login
    form: {user: "${account.name}", password: "${account.password}", _csrf: "${csrf}"}
mix:
  browse:
    weight: 70
    steps:
      - {name: item, get: "/items/${random.1..5000}"}
      - think: 200ms..800ms
  search:
    weight: 25
    steps:
      - {name: find, get: /search, query: {q: rope}, save: {hit: "$.items[0].id"}}
      - {name: item, get: "/items/${hit}", expect: {$.id: "${hit}"}}
  checkout:
    weight: 5
    steps:
      - {name: account, get: /account, expect: {$.user: "${account.name}"}}
      - {name: order, post: /orders, json: {ref: "${uuid}"}, save: {order: $.id}}
      - {name: shipped, get: "/orders/${order}", until: {$.status: DONE, every: 100ms, timeout: 10s}}
require:
  - "item: p95 < 100ms"
  - "find: p95 < 200ms"
  - "account: p95 < 100ms"
  - "order: p95 < 200ms"
  - "shipped poll: p95 < 100ms"
  - "shipped: p95 < 2s"
abort_unless: errors < 20% over 10s
