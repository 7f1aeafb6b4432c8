base: ${base}
load: {rate: 20, duration: 2s}
steps:
  - get: /items/${random.1..50}
    save: {id: "$..item_id"}
  - post: /echo
    body: <b id="${id}">x</b>
    save: {bold: {css: b}}
require: ["p99 < 30s"]
