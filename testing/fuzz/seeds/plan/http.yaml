name: shop
settings: {base: "http://127.0.0.1:1", peak: 5, dry: true}
base: ${base}
http: {timeout: 5s, redirects: 2, proxy: "http://u:p@127.0.0.1:2"}
headers: &common {Authorization: "Bearer ${token}"}
load:
  - {rate: "0..${peak}", duration: 5m}
  - {name: hold, rate: 300, duration: 20m}
start:
  - {post: /login, form: {password: "${env.TOKEN}"}, save: {token: $.token, csrf: {css: input, attr: value}}}
mix:
  browse: {weight: 70%, steps: [{get: "/items/${random.1..5000}", headers: {<<: *common}}, {think: 1s..3s}]}
  order:
    weight: 5
    steps:
      - post: /orders
        json: {id: "${uuid}", n: "${peak:number}", tags: [1.50, null, true]}
        expect: {status: [2xx, 404], $.a: {b: 1}, regex: "a(b)"}
      - {get: /report, until: {$.status: DONE, every: 500ms}}
require: ["*: p95 < 500ms during hold"]
abort_unless: errors < 20% over 1m
