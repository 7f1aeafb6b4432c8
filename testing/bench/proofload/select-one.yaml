jdbc: {url: "${db}"}
steps: [{sql: select 1}]
