# Posts templated JSON and saves a value. The server answers {"id":42,"name":"widget","ok":true}.
base: ${base}
load: {users: 64}
start: [{set: {id: 0}}]
steps:
  - post: /orders
    json: {ref: "order-${unique}", item: "${random.1..5000}", after: "${id}"}
    save: {id: $.id}
