# To set beside: pgbench -n -M prepared -c 16 -j 2 -f <(echo 'select 1')
jdbc: {url: "${db}", user: "${env.PGUSER}", password: "${env.PGPASSWORD}"}
load: {users: 16, warmup: 10s, duration: 5s}
steps: [{sql: select 1}]
