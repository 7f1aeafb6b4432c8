# proofload soak examples/soak/soak.yaml --duration 1m --module-time 2s
soak: {duration: 900m, module_time: 5m, concurrent: 4, report_every: 10m, hang_after: 5m}
modules:
  files: {java: FileSystem.java, weight: 2}
  memory: {java: Memory.java}
  threads: {java: Threads.java}
