soak: {duration: 900m, module_time: 5m, concurrent: 4, memory_limit: 512MB, has: [db]}
probes: ["pid:1", "http://127.0.0.1:1/metrics#a,b"]
labels: {release: "1.10"}
seed: 7
modules:
  browse: {weight: 2, when: linux & (db | !docker), steps: [{get: "http://127.0.0.1:1/"}]}
  backup: {command: [./backup.sh, --token, abc], needs: [backup.sh], min_time: 1m}
