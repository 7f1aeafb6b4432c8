# Logs in, posts templated JSON, saves a value and uses it.
base: ${base}
steps:
  - post: /login
    form: {user: ann, password: secret}
  - post: /orders
    json: {item: "${random.1..5000}", note: gift}
    save: {id: $.id}
  - get: /orders/${id}
