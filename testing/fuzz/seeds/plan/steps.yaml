base: http://127.0.0.1:1
jdbc: {url: "jdbc:postgresql://127.0.0.1:1/shop", user: app}
auth: {oauth2: {token_url: /token, client_id: a, client_secret: b}}
load: {users: 3, iterations: 4, warmup: 2s, pace: 1s}
steps:
  - set: {state: new, n: 1e3}
  - transaction: pay
    steps:
      - sql: select 'a''${n}%', "b" /* ${n} */ from t where c ?? ${n} -- $$
        expect: {rows: 1..20}
  - {table: flow, state: [state], rows: [{when: "n*", chance: 3%, then: a, steps: [{set: {state: x}}]}, {when: "*", end: b}]}
  - parallel: [{get: /a}, {put: "http://${state}:1/b", body: "<a>${n}</a>"}]
  - {websocket: /ws, messages: [{send: {a: "${n}"}, receive: r, until: {contains: a}}]}
